/* A device of the kernel module v4l2loopback. */

#include <errno.h>
#include <fcntl.h>
#include <linux/videodev2.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "camera/outlet.h"
#include "report.h"

#define MODPROBE "sudo modprobe v4l2loopback video_nr=%s exclusive_caps=1 card_label=glfx"

typedef struct {
  Outlet parent;
  const gchar *path;
  gint fd;
} Loopback;

static gboolean
fail_to_write (const gchar *path, GError **error)
{
  return fail (error, "cannot write '%s': %s%s", path, g_strerror (errno),
      errno == EACCES ? "; join the group video" : "");
}

static gboolean
start (Outlet *outlet, const GstVideoInfo *info, GError **error)
{
  const Loopback *self = (Loopback *) outlet;
  struct v4l2_format format = { V4L2_BUF_TYPE_VIDEO_OUTPUT,
    .fmt.pix = { info->width, info->height, V4L2_PIX_FMT_YUYV, V4L2_FIELD_NONE, info->stride[0],
        info->size, V4L2_COLORSPACE_SRGB, .ycbcr_enc = V4L2_YCBCR_ENC_601,
        .quantization = V4L2_QUANTIZATION_LIM_RANGE } };
  const struct v4l2_pix_format *agreed = &format.fmt.pix;
  struct v4l2_streamparm rate = { V4L2_BUF_TYPE_VIDEO_OUTPUT,
    .parm.output.timeperframe = { info->fps_d, info->fps_n } };

  if (ioctl (self->fd, VIDIOC_S_FMT, &format) != 0)
    return fail_to_write (self->path, error);
  if (agreed->pixelformat != V4L2_PIX_FMT_YUYV || (gint) agreed->width != info->width ||
      (gint) agreed->height != info->height)
    return fail (error, "'%s' keeps another format than %dx%d: close the programs that read it",
        self->path, info->width, info->height);
  /* The rate is only a hint to readers. */
  ioctl (self->fd, VIDIOC_S_PARM, &rate);
  return TRUE;
}

/* A reader cannot open the device unless frames are being written. */
static gboolean
poll_readers (Outlet *outlet, gboolean *is_read, GError **error)
{
  return *is_read = TRUE;
}

static gboolean
write_frame (Outlet *outlet, GstBuffer *frame, GError **error)
{
  const Loopback *self = (Loopback *) outlet;
  GstMapInfo map;

  gst_buffer_map (frame, &map, GST_MAP_READ);

  const gboolean done = write (self->fd, map.data, map.size) >= 0 || errno == EINTR ||
      fail_to_write (self->path, error);
  gst_buffer_unmap (frame, &map);
  return done;
}

static void
free_loopback (Outlet *outlet)
{
  close (((Loopback *) outlet)->fd);
  g_free (outlet);
}

Outlet *
outlet_new_loopback (const gchar *path, GError **error)
{
  const Loopback self = { { start, poll_readers, write_frame, free_loopback }, path,
    open (path, O_RDWR | O_CLOEXEC) };
  struct v4l2_capability abilities;

  if (self.fd < 0 && errno == ENOENT) {
    fail (error, "there is no '%s'; make it with: " MODPROBE, path,
        path + strcspn (path, G_CSET_DIGITS));
  } else if (self.fd < 0) {
    fail_to_write (path, error);
  } else if (ioctl (self.fd, VIDIOC_QUERYCAP, &abilities) != 0 ||
      !(abilities.capabilities & V4L2_CAP_VIDEO_OUTPUT)) {
    fail (error, "'%s' is no virtual camera, or another program feeds it; make one with: " MODPROBE,
        path, "10");
    close (self.fd);
  } else {
    return g_memdup2 (&self, sizeof self);
  }
  return NULL;
}
