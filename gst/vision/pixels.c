/* Luma is sampled bilinearly from a pyramid like a mipmap, at the level that suits the view's
 * scale. Chroma matters less to the networks, and comes from the nearest sample. */
#include "vision/pixels.h"

#include <math.h>

#define MAX_LEVELS 12

typedef struct {
  const guint8 *data;
  gint width, height;
  /* In bytes, from one sample to the next. */
  gssize across, down;
} Plane;

struct GlfxPixels {
  GstVideoFrame frame;
  gdouble aspect;
  /* The lock is held while a level is added. */
  GMutex lock;
  Plane levels[MAX_LEVELS];
  /* The memory of the levels that have been made. Entry 0 is the unpacked luma of a packed
   * format. */
  guint8 *halves[MAX_LEVELS];
};

static gboolean
is_plain (const GstVideoInfo *info)
{
  return GST_VIDEO_INFO_IS_YUV (info) && info->finfo->bits == 8 &&
      !GST_VIDEO_FORMAT_INFO_IS_COMPLEX (info->finfo) &&
      !GST_VIDEO_FORMAT_INFO_IS_TILED (info->finfo);
}

gdouble
glfx_pixels_get_aspect (const GstVideoInfo *info)
{
  return CLAMP ((gdouble) MAX (info->par_n, 1) / info->par_d, 0.25, 4);
}

gsize
glfx_pixels_count_bytes (const GstVideoInfo *info)
{
  return info->size + (gsize) info->width * info->height * (is_plain (info) ? 2 : 11) / 6;
}

static Plane
get_plane (const GstVideoFrame *frame, guint c)
{
  return (Plane){ GST_VIDEO_FRAME_COMP_DATA (frame, c), GST_VIDEO_FRAME_COMP_WIDTH (frame, c),
    GST_VIDEO_FRAME_COMP_HEIGHT (frame, c), GST_VIDEO_FRAME_COMP_PSTRIDE (frame, c),
    GST_VIDEO_FRAME_COMP_STRIDE (frame, c) };
}

/* Replaces @frame by a copy in I420. */
static void
convert (GstVideoFrame *frame, GstVideoConverter **converter)
{
  GstVideoFrame given = *frame;
  GstVideoInfo info;

  gst_video_info_set_format (&info, GST_VIDEO_FORMAT_I420, given.info.width, given.info.height);
  info.fps_n = given.info.fps_n;
  info.fps_d = given.info.fps_d;
  if (GST_VIDEO_INFO_IS_YUV (&given.info))
    info.colorimetry = given.info.colorimetry;
  if (!*converter)
    *converter = gst_video_converter_new (&given.info, &info,
        gst_structure_new ("options", GST_VIDEO_CONVERTER_OPT_CHROMA_MODE,
            GST_TYPE_VIDEO_CHROMA_MODE, GST_VIDEO_CHROMA_MODE_NONE,
            GST_VIDEO_CONVERTER_OPT_DITHER_METHOD, GST_TYPE_VIDEO_DITHER_METHOD,
            GST_VIDEO_DITHER_NONE, NULL));

  g_autoptr (GstBuffer) copy = gst_buffer_new_and_alloc (info.size);
  if (!gst_video_frame_map (frame, &info, copy, GST_MAP_READWRITE))
    g_assert_not_reached ();
  gst_video_converter_frame (*converter, &given, frame);
  gst_video_frame_unmap (&given);
}

GlfxPixels *
glfx_pixels_new (GstBuffer *buffer, const GstVideoInfo *info, GstVideoConverter **converter)
{
  GstVideoFrame frame;

  if (!gst_video_frame_map (&frame, info, buffer, GST_MAP_READ))
    return NULL;
  if (!is_plain (info))
    convert (&frame, converter);

  GlfxPixels *self = g_atomic_rc_box_new (GlfxPixels);
  *self = (GlfxPixels){ frame, glfx_pixels_get_aspect (info), .levels = { get_plane (&frame, 0) } };
  g_mutex_init (&self->lock);
  return self;
}

static void
clear (gpointer data)
{
  GlfxPixels *pixels = data;

  for (guint i = 0; i < MAX_LEVELS; i++)
    g_free (pixels->halves[i]);
  gst_video_frame_unmap (&pixels->frame);
  g_mutex_clear (&pixels->lock);
}

GlfxPixels *
glfx_pixels_ref (GlfxPixels *pixels)
{
  return g_atomic_rc_box_acquire (pixels);
}

void
glfx_pixels_unref (GlfxPixels *pixels)
{
  g_atomic_rc_box_release_full (pixels, clear);
}

static inline void
halve_row (
    guint8 *restrict half, gint width, const guint8 *top, const guint8 *bottom, gssize across)
{
  for (gssize x = 0; x < width; x++)
    half[x] = (top[2 * x * across] + top[(2 * x + 1) * across] + bottom[2 * x * across] +
                  bottom[(2 * x + 1) * across] + 2) /
        4;
}

static guint8 *
halve (const Plane *plane, Plane *half)
{
  guint8 *data = g_malloc_n (plane->height / 2, plane->width / 2);

  *half = (Plane){ data, plane->width / 2, plane->height / 2, 1, plane->width / 2 };
  for (gssize y = 0; y < half->height; y++) {
    const guint8 *top = plane->data + 2 * y * plane->down;

    /* With a constant, the compiler makes vector code of the usual case. */
    if (plane->across == 1)
      halve_row (data + y * half->down, half->width, top, top + plane->down, 1);
    else
      halve_row (data + y * half->down, half->width, top, top + plane->down, plane->across);
  }
  return data;
}

/* Returns the coarsest level whose samples are at most about @step apart, and makes it if need
 * be. */
static guint
find_level (GlfxPixels *self, gdouble step)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  guint level = 0;

  for (; level + 1 < MAX_LEVELS && 2 << level <= 1.1 * step &&
       MIN (self->levels[level].width, self->levels[level].height) >= 2;
       level++) {
    if (!self->halves[level + 1])
      self->halves[level + 1] = halve (&self->levels[level], &self->levels[level + 1]);
  }
  return level;
}

GlfxGrey
glfx_pixels_get_luma (GlfxPixels *pixels, guint level)
{
  const Plane *plane = &pixels->levels[find_level (pixels, exp2 (level))];
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&pixels->lock);

  if (plane->across == 1)
    return (GlfxGrey){ (guint8 *) plane->data, plane->width, plane->height, plane->down };

  /* The luma of a packed format has chroma in between. */
  if (!pixels->halves[0]) {
    pixels->halves[0] = g_malloc_n (plane->height, plane->width);
    for (gssize y = 0; y < plane->height; y++) {
      for (gssize x = 0; x < plane->width; x++)
        pixels->halves[0][y * plane->width + x] = plane->data[y * plane->down + x * plane->across];
    }
  }
  return (GlfxGrey){ pixels->halves[0], plane->width, plane->height, plane->width };
}

/* @x and @y count from the centre of the first sample. */
static inline gfloat
interpolate (const Plane *plane, gfloat x, gfloat y)
{
  x = CLAMP (x, 0, plane->width - 1);
  y = CLAMP (y, 0, plane->height - 1);

  const gint left = x, top = y;
  const guint8 *above = plane->data + top * plane->down + left * plane->across;
  const guint8 *below = above + (top + 1 < plane->height ? plane->down : 0);
  const gssize right = left + 1 < plane->width ? plane->across : 0;
  const gfloat upper = above[0] + (x - left) * (above[right] - above[0]);

  return upper + (y - top) * (below[0] + (x - left) * (below[right] - below[0]) - upper);
}

/* Fills @length pixels of one row in three planes, which are @area floats apart, with codes of Y',
 * Cb and Cr. @first and @next are where its first two pixels lie in the frame. Beyond the frame,
 * luma is @black and chroma is neutral. */
static void
sample_row (const GlfxPixels *self, guint level, GlfxPoint first, GlfxPoint next, gfloat black,
    gfloat *restrict row, gint length, gsize area)
{
  const GstVideoInfo *info = &self->frame.info;
  const Plane luma = self->levels[level], cb = get_plane (&self->frame, 1),
              cr = get_plane (&self->frame, 2);
  const gfloat x0 = first.x / self->aspect, dx = (next.x - first.x) / self->aspect, y0 = first.y,
               dy = next.y - first.y, scale = 1.F / (1 << level), width = info->width,
               height = info->height;
  const guint w_sub = info->finfo->w_sub[1], h_sub = info->finfo->h_sub[1];

  for (gint i = 0; i < length; i++) {
    const gfloat x = x0 + i * dx, y = y0 + i * dy;

    if (x >= 0 && y >= 0 && x < width && y < height) {
      const gssize column = (gint) x >> w_sub, line = (gint) y >> h_sub;

      row[i] = interpolate (&luma, x * scale - 0.5F, y * scale - 0.5F);
      row[i + area] = cb.data[line * cb.down + column * cb.across];
      row[i + 2 * area] = cr.data[line * cr.down + column * cr.across];
    } else {
      row[i] = black;
      row[i + area] = row[i + 2 * area] = 128;
    }
  }
}

gfloat *
glfx_pixels_sample (GlfxPixels *pixels, const GlfxView *view, GlfxChannelOrder order, gfloat white)
{
  const GstVideoColorimetry *colorimetry = &pixels->frame.info.colorimetry;
  const gboolean is_full = colorimetry->range == GST_VIDEO_COLOR_RANGE_0_255;
  const gfloat black = is_full ? 0 : 16, luma_gain = white / (is_full ? 255 : 219),
               chroma_gain = white / (is_full ? 255 : 224);
  const guint level = find_level (pixels, sqrt (view->step.x * view->step.y / pixels->aspect));
  const gsize area = (gsize) view->width * view->height;
  gfloat *planes = g_new (gfloat, 3 * area);
  gdouble kr = 0.299, kb = 0.114;

  g_assert (view->width > 0 && view->height > 0);
  for (gint y = 0; y < view->height; y++)
    sample_row (pixels, level, glfx_view_locate (view, 0.5, y + 0.5),
        glfx_view_locate (view, 1.5, y + 0.5), black, planes + (gsize) y * view->width, view->width,
        area);

  if (colorimetry->matrix > GST_VIDEO_COLOR_MATRIX_RGB)
    gst_video_color_matrix_get_Kr_Kb (colorimetry->matrix, &kr, &kb);

  /* R = Y + 2 (1 - Kr) Cr, B = Y + 2 (1 - Kb) Cb, and G = (Y - Kr R - Kb B) / (1 - Kr - Kb). */
  const gfloat to_red = 2 * (1 - kr) * chroma_gain, to_blue = 2 * (1 - kb) * chroma_gain,
               of_red = kr / (1 - kr - kb), of_blue = kb / (1 - kr - kb);
  gfloat *restrict first = planes, *restrict second = planes + area,
                   *restrict third = planes + 2 * area;
  for (gsize i = 0; i < area; i++) {
    const gfloat luma = (first[i] - black) * luma_gain, blue = (second[i] - 128) * to_blue,
                 red = (third[i] - 128) * to_red;

    first[i] = CLAMP (luma + (order == GLFX_RGB ? red : blue), 0, white);
    second[i] = CLAMP (luma - of_red * red - of_blue * blue, 0, white);
    third[i] = CLAMP (luma + (order == GLFX_RGB ? blue : red), 0, white);
  }
  return planes;
}
