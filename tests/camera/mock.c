/* With LD_PRELOAD, makes /dev/zero a V4L2 camera and /dev/full a v4l2loopback device.
 *
 * MOCK_MODES lists the camera's modes, as in "MJPG 1280 720 30 YUYV 640 480 30". MOCK_FOLDER has
 * its frames, which it gives in turn, in files that are named as MJPG-1280x720-0. There it also
 * keeps `log`, with a line for each format and frame, and `out`, which gets the frames of the
 * loopback device unless MOCK_QUICK is set. */

#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <linux/videodev2.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <time.h>
#include <unistd.h>

enum {
  /* The minor numbers of those devices. */
  CAMERA = 5,
  LOOPBACK = 7,
  MAX_MODES = 16,
};

typedef struct {
  unsigned format, width, height, rate;
} Mode;

static Mode modes[MAX_MODES], current;
static unsigned n_modes, n_given;
static double due;

static unsigned
identify (int fd)
{
  struct stat status;

  return fstat (fd, &status) == 0 && S_ISCHR (status.st_mode) && major (status.st_rdev) == 1
      ? minor (status.st_rdev)
      : 0;
}

static double
get_time (void)
{
  struct timespec now;

  clock_gettime (CLOCK_MONOTONIC, &now);
  return now.tv_sec + now.tv_nsec / 1e9;
}

static int
open_in_folder (const char *name, int flags)
{
  char path[4096];

  snprintf (path, sizeof path, "%s/%s", getenv ("MOCK_FOLDER"), name);
  return open (path, flags | O_CLOEXEC, 0600);
}

static void
note (const char *event, const char *detail, unsigned number)
{
  const int fd = open_in_folder ("log", O_WRONLY | O_APPEND | O_CREAT);

  dprintf (fd, "%.6f %s %.4s %u\n", get_time (), event, detail, number);
  close (fd);
}

__attribute__ ((constructor)) static void
read_modes (void)
{
  for (char *at = getenv ("MOCK_MODES"); at && *at && n_modes < MAX_MODES; n_modes++) {
    at += *at == ' ';
    memcpy (&modes[n_modes].format, at, sizeof modes->format);
    modes[n_modes].width = strtoul (at + sizeof modes->format, &at, 10);
    modes[n_modes].height = strtoul (at, &at, 10);
    modes[n_modes].rate = strtoul (at, &at, 10);
  }
  current = *modes;
}

/* Returns the @index-th of the modes that agree with all that is set in @like, or NULL. */
static const Mode *
find_mode (Mode like, unsigned index)
{
  for (const Mode *mode = modes; mode < modes + n_modes; mode++) {
    if ((!like.format || mode->format == like.format) &&
        (!like.width || (mode->width == like.width && mode->height == like.height)) && index-- == 0)
      return mode;
  }
  return NULL;
}

static const Mode *
agree_on_format (struct v4l2_pix_format *pix, const Mode *mode)
{
  const int is_jpeg = mode->format == V4L2_PIX_FMT_MJPEG,
            is_nv12 = mode->format == V4L2_PIX_FMT_NV12;

  *pix = (struct v4l2_pix_format){ mode->width, mode->height, mode->format, V4L2_FIELD_NONE,
    is_jpeg ? 0 : mode->width * (is_nv12 ? 1 : 2),
    mode->width * mode->height * (is_nv12 ? 3 : 4) / 2, V4L2_COLORSPACE_SRGB };
  return mode;
}

/* Returns NULL for what it does not have. */
static const void *
control_camera (unsigned request, void *data)
{
  struct v4l2_fmtdesc *format = data;
  struct v4l2_frmsizeenum *size = data;
  struct v4l2_frmivalenum *interval = data;
  struct v4l2_pix_format *pix = &((struct v4l2_format *) data)->fmt.pix;
  const Mode *mode = NULL;

  switch (request) {
    case VIDIOC_ENUM_FMT:
      if (format->type == V4L2_BUF_TYPE_VIDEO_CAPTURE &&
          (mode = find_mode ((Mode){ 0 }, format->index)))
        format->pixelformat = mode->format;
      return mode;
    case VIDIOC_ENUM_FRAMESIZES:
      if ((mode = find_mode ((Mode){ size->pixel_format }, size->index))) {
        size->type = V4L2_FRMSIZE_TYPE_DISCRETE;
        size->discrete = (struct v4l2_frmsize_discrete){ mode->width, mode->height };
      }
      return mode;
    case VIDIOC_ENUM_FRAMEINTERVALS:
      if ((mode = find_mode ((Mode){ interval->pixel_format, interval->width, interval->height },
               interval->index))) {
        interval->type = V4L2_FRMIVAL_TYPE_DISCRETE;
        interval->discrete = (struct v4l2_fract){ 1, mode->rate };
      }
      return mode;
    case VIDIOC_TRY_FMT:
    case VIDIOC_S_FMT:
      mode = find_mode ((Mode){ pix->pixelformat, pix->width, pix->height }, 0);
      if (mode && request == VIDIOC_S_FMT) {
        current = *mode;
        note ("mode", (const char *) &mode->format, mode->height);
      }
      return agree_on_format (pix, mode ? mode : &current);
    case VIDIOC_G_FMT:
      return agree_on_format (pix, &current);
    case VIDIOC_G_PARM:
    case VIDIOC_S_PARM:
      ((struct v4l2_streamparm *) data)->parm.capture =
          (struct v4l2_captureparm){ V4L2_CAP_TIMEPERFRAME, .timeperframe = { 1, current.rate } };
      return data;
    default:
      return NULL;
  }
}

int
ioctl (int fd, unsigned long request, ...)
{
  const unsigned device = identify (fd);
  va_list arguments;

  va_start (arguments, request);
  void *data = va_arg (arguments, void *);
  va_end (arguments);
  if (device != CAMERA && device != LOOPBACK)
    return syscall (SYS_ioctl, fd, request, data);
  if ((unsigned) request == VIDIOC_QUERYCAP) {
    *(struct v4l2_capability *) data = (struct v4l2_capability){ "mock", "mock",
      .capabilities = V4L2_CAP_READWRITE |
          (device == CAMERA ? V4L2_CAP_VIDEO_CAPTURE : V4L2_CAP_VIDEO_OUTPUT) };
    return 0;
  }
  if (device == LOOPBACK && (unsigned) request == VIDIOC_S_FMT) {
    const struct v4l2_pix_format *pix = &((struct v4l2_format *) data)->fmt.pix;

    note ("offer", (const char *) &pix->pixelformat, pix->height);
  }
  if (device == LOOPBACK || control_camera (request, data))
    return 0;
  errno = _IOC_NR (request) == _IOC_NR (VIDIOC_ENUMINPUT) ? ENOTTY : EINVAL;
  return -1;
}

static int
open_frame (unsigned number)
{
  char name[64];

  snprintf (name, sizeof name, "%.4s-%ux%u-%u", (const char *) &current.format, current.width,
      current.height, number);
  return open_in_folder (name, O_RDONLY);
}

ssize_t
read (int fd, void *buf, size_t nbytes)
{
  if (identify (fd) != CAMERA)
    return syscall (SYS_read, fd, buf, nbytes);

  const double now = get_time ();
  due = due + 1. / current.rate > now ? due + 1. / current.rate : now;
  usleep (1e6 * (due - now));

  int file = open_frame (n_given);
  if (file < 0)
    file = open_frame (n_given = 0);

  /* GStreamer throws a short frame away, so a JPEG is given with whatever follows it in the buffer.
   */
  syscall (SYS_read, file, buf, nbytes);
  close (file);
  note ("in", "-", n_given++);
  return nbytes;
}

ssize_t
write (int fd, const void *buf, size_t n)
{
  if (identify (fd) != LOOPBACK)
    return syscall (SYS_write, fd, buf, n);
  if (!getenv ("MOCK_QUICK")) {
    const int file = open_in_folder ("out", O_WRONLY | O_APPEND | O_CREAT);

    syscall (SYS_write, file, buf, n);
    close (file);
  }
  note ("out", "-", *(const unsigned char *) buf);
  return n;
}
