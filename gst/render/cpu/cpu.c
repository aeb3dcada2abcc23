#include "render/cpu/cpu.h"

#include "render/cpu/evaluate.h"
#include "render/debug.h"
#include "render/llvmpipe/packed.h"
#include "render/video/video.h"
#include "shaders.h"

/* In filters and mixes; an effect with a region is one of each. A filter may hold its result as
 * floats until the frame ends, so a longer chain is left to GL. */
#define MAX_DEPTH 16
/* In pixels. Smaller cells take longer to read back than GL takes to finish the frame. */
#define MIN_CELL_AREA 6

struct GlfxCpu {
  GlfxEvaluation evaluation;
  gboolean has_checked_alpha, is_opaque;
};

GlfxCpu *
glfx_cpu_new (void)
{
  return g_memdup2 (&(GlfxCpu){ { glfx_workshop_new () } }, sizeof (GlfxCpu));
}

void
glfx_cpu_free (GlfxCpu *self)
{
  glfx_workshop_free (self->evaluation.shop);
  g_free (self);
}

void
glfx_cpu_begin (GlfxCpu *self, GlfxCanvas *canvas, const GstVideoInfo *info, GstBuffer *input)
{
  gboolean is_suited = canvas->uses_cpu && G_BYTE_ORDER == G_LITTLE_ENDIAN &&
      (info->finfo->depth[0] == 8 || GST_VIDEO_INFO_FORMAT (info) == GST_VIDEO_FORMAT_P010_10LE) &&
      GST_VIDEO_INFO_INTERLACE_MODE (info) != GST_VIDEO_INTERLACE_MODE_ALTERNATE;

  for (guint i = 0; i < gst_buffer_n_memory (input); i++)
    is_suited &= !GST_MEMORY_FLAG_IS_SET (
        gst_buffer_peek_memory (input, i), GST_GL_BASE_MEMORY_TRANSFER_NEED_DOWNLOAD);
  self->has_checked_alpha = FALSE;
  canvas->cpu = is_suited &&
          gst_video_frame_map (
              &self->evaluation.frame, info, input, GST_MAP_READ | GST_VIDEO_FRAME_MAP_FLAG_NO_REF)
      ? self
      : NULL;
}

void
glfx_cpu_end (GlfxCpu *self, GlfxCanvas *canvas)
{
  if (g_steal_pointer (&canvas->cpu))
    gst_video_frame_unmap (&self->evaluation.frame);
  glfx_evaluation_end (&self->evaluation);
  glfx_workshop_end_frame (self->evaluation.shop);
}

/* Filters work on premultiplied colour, which the components are only where alpha is full. Most
 * video in a format with alpha is so. */
static gboolean
is_opaque (GlfxCpu *self)
{
  const GstVideoFrame *frame = &self->evaluation.frame;

  if (!self->has_checked_alpha) {
    self->has_checked_alpha = self->is_opaque = TRUE;
    for (gint y = 0;
         glfx_format_has_alpha (&frame->info) && self->is_opaque && y < frame->info.height; y++) {
      const GlfxRows row = glfx_rows_skip (glfx_frame_get_rows (frame, GST_VIDEO_COMP_A), 0, y);

      self->is_opaque = glfx_kernel_is_full (&row, frame->info.width);
    }
  }
  return self->is_opaque;
}

/* Reading GL's coarse cells back lets the CPU write the frame, which encodes Y'CbCr faster. It is
 * not done when colours may lie beyond black or white, as only GL brings those into range. */
static gboolean
is_worth_reading (const GlfxPicture *cells)
{
  const GlfxCanvas *canvas = cells->space->canvas;
  const GlfxGrid grid = (cells->inputs[0] ? cells->inputs[0] : cells)->grid;

  return GST_VIDEO_INFO_IS_YUV (&canvas->cpu->evaluation.frame.info) && cells->opaque &&
      !canvas->overshoots && glfx_canvas_reads_floats (canvas) &&
      grid.step[GLFX_X] * grid.step[GLFX_Y] >= MIN_CELL_AREA;
}

static gboolean
is_runnable (const GlfxPicture *picture, guint depth)
{
  if (depth > MAX_DEPTH || (picture->outside && !is_runnable (picture->outside, depth + 1)))
    return FALSE;
  switch (glfx_picture_get_kind (picture)) {
    case GLFX_NODE_VIDEO:
    case GLFX_NODE_GREY_VIDEO:
      return TRUE;
    case GLFX_NODE_SOLID:
      return picture->numbers[3] == 1;
    case GLFX_NODE_CELLS:
      return is_worth_reading (picture);
    case GLFX_NODE_MIX:
      return picture->inputs[2] && is_runnable (picture->inputs[1], depth + 1) &&
          is_runnable (picture->inputs[0], depth + 1);
    case GLFX_NODE_BLUR:
    case GLFX_NODE_MOSAIC:
    case GLFX_NODE_SCALE:
    case GLFX_NODE_STREAK:
      return is_runnable (picture->inputs[0], depth + 1);
    default:
      return FALSE;
  }
}

static gboolean
can_run (const GlfxPicture *picture)
{
  const GlfxCanvas *canvas = picture->space->canvas;

  return canvas->cpu && !canvas->error && is_runnable (picture, 0) && is_opaque (canvas->cpu);
}

/* A plane of floats, four to a texel, that holds @area. */
static GlfxPicture *
upload_component (GlfxEvaluation *evaluation, GlfxPicture *picture, guint component, GlfxRect area)
{
  const GlfxSpace *space = picture->space;
  const GlfxSampling sampling = glfx_evaluation_get_sampling (evaluation, space, component);
  GlfxGrid grid =
      glfx_grid_cover (area, GLFX_BAND * sampling.block[GLFX_X], sampling.block[GLFX_Y]);
  const GlfxWindow window = glfx_sampling_cover (&sampling, glfx_grid_get_rect (grid));
  const gsize stride = sizeof (gfloat) * GLFX_BAND * grid.count[GLFX_X],
              used = sizeof (gfloat) * glfx_window_get_size (window, GLFX_X);
  const GlfxRows rows = { glfx_workshop_borrow (evaluation->shop, stride * grid.count[GLFX_Y]),
    stride };

  glfx_raster_write (glfx_evaluate (evaluation, picture, component, window), window, rows, 0, 0);
  /* GLSL picks a sample by multiplying the others by 0, so they must be numbers. */
  for (gint y = 0; y < grid.count[GLFX_Y]; y++)
    memset (rows.data + y * stride + used, 0, stride - used);
  grid.step[GLFX_X] /= (gdouble) GLFX_BAND / GLFX_PACKED_CHANNELS;
  grid.count[GLFX_X] *= GLFX_BAND / GLFX_PACKED_CHANNELS;

  GlfxPicture *stored =
      glfx_picture_new_blank (space, space->canvas->abilities->floats, grid, FALSE);
  if (stored->lease)
    glfx_texture_upload (
        &(GlfxTexture){ stored->texture.id, grid.count[GLFX_X], grid.count[GLFX_Y] },
        space->canvas->context, GL_FLOAT, rows.data);
  return stored;
}

/* GLSL is about to read a filter. Y'CbCr is quicker filtered here and uploaded, as GL would have to
 * decode it first. RGB needs no decoding, and a mosaic is cheap in GL. */
static GlfxPicture *
run_for_gl (GlfxPicture *picture)
{
  GlfxCanvas *canvas = picture->space->canvas;
  GlfxEvaluation *evaluation = &canvas->cpu->evaluation;
  const GstVideoInfo *info = &evaluation->frame.info;
  const GlfxRect area =
      glfx_rect_intersect (glfx_rect_grow (picture->node.area, 1, 1), picture->space->frame);
  GstVideoInfo planar;

  if (picture->kind == GLFX_NODE_MOSAIC || !GST_VIDEO_INFO_IS_YUV (info) ||
      glfx_format_has_alpha (info) || !canvas->abilities->draws_floats ||
      glfx_rect_is_empty (area) || !can_run (picture))
    return picture->node.draw (picture->space, glfx_picture_resolve (picture->inputs[0]),
        picture->inputs[1], &picture->node);

  gst_video_info_set_format (&planar,
      info->finfo->h_sub[GST_VIDEO_COMP_U]       ? GST_VIDEO_FORMAT_I420
          : info->finfo->w_sub[GST_VIDEO_COMP_U] ? GST_VIDEO_FORMAT_Y42B
                                                 : GST_VIDEO_FORMAT_Y444,
      info->width, info->height);
  GlfxVideo video = { picture->space, &planar };
  for (guint c = 0; c < GST_VIDEO_INFO_N_PLANES (&planar); c++)
    video.planes[c] = (GlfxPlane){ upload_component (evaluation, picture, c, area),
      glfx_format_get_component (&planar, c), GLFX_PACKED_CHANNELS, .packed = TRUE };
  return glfx_video_decode (&video, glfx_format_get_decoding (info));
}

GlfxPicture *
glfx_cpu_defer (GlfxNodeKind kind, const GlfxSpace *space, GlfxPicture *input, GlfxPicture *weight,
    GlfxNode node)
{
  if (!can_run (input))
    return node.draw (space, glfx_picture_settle (input), weight, &node);

  /* The snippet is never run. It only gives the picture its two inputs. */
  GlfxPicture *picture = glfx_picture_new (space, glfx_multiply_glsl, NULL);
  picture->kind = kind;
  picture->node = node;
  picture->inputs[0] = input;
  picture->inputs[1] = weight;
  picture->opaque = input->opaque;
  glfx_picture_defer (picture, run_for_gl);
  return picture;
}

/* The first component of a plane writes whole words. At 8 bits it sets their other bits, so that
 * padding and alpha are full. */
static void
write_component (GlfxEvaluation *evaluation, GlfxPicture *picture, GlfxRect area,
    const GstVideoFrame *frame, guint c)
{
  const GlfxSampling sampling = glfx_evaluation_get_sampling (evaluation, picture->space, c);
  const GlfxWindow window = glfx_sampling_cover (&sampling, area);
  const GlfxRows rows = glfx_frame_get_rows (frame, c);
  const gboolean is_first =
      c == glfx_format_get_first_component (&frame->info, frame->info.finfo->plane[c]);
  const guint32 others = ~(rows.max << rows.shift);

  if (glfx_window_is_empty (window) || (c == GST_VIDEO_COMP_A && !is_first))
    return;
  glfx_raster_write (c == GST_VIDEO_COMP_A ? glfx_raster_new_constant (evaluation->shop, window, 1)
                                           : glfx_evaluate (evaluation, picture, c, window),
      window, glfx_rows_skip (rows, window.along[GLFX_X].first, window.along[GLFX_Y].first),
      is_first ? 0 : others, is_first && rows.max == G_MAXUINT8 ? others : 0);
}

gboolean
glfx_cpu_write (GlfxPicture *picture, const GstVideoInfo *info, GstBuffer *output)
{
  GlfxCanvas *canvas = picture->space->canvas;
  GstVideoFrame frame;

  if (!can_run (picture) || !glfx_format_is_same (info, &canvas->cpu->evaluation.frame.info) ||
      !gst_video_frame_map (&frame, info, output, GST_MAP_WRITE | GST_VIDEO_FRAME_MAP_FLAG_NO_REF))
    return FALSE;

  GlfxEvaluation *evaluation = &canvas->cpu->evaluation;
  const gboolean copies = picture->outside && picture->outside->kind == GLFX_NODE_VIDEO;
  const gint64 start = g_get_monotonic_time ();
  GlfxRect area = picture->space->frame;

  if (copies) {
    const GlfxSampling chroma =
        glfx_evaluation_get_sampling (evaluation, picture->space, GST_VIDEO_COMP_U);

    gst_video_frame_copy (&frame, &evaluation->frame);
    /* Luma may share its words with chroma, so all components are written in the same blocks. */
    area = glfx_grid_get_rect (glfx_grid_cover (
        glfx_rect_grow (picture->changed, 1, 1), chroma.block[GLFX_X], chroma.block[GLFX_Y]));
  }
  for (guint c = 0; c < GST_VIDEO_INFO_N_COMPONENTS (info); c++)
    write_component (evaluation, picture, area, &frame, c);
  gst_video_frame_unmap (&frame);
  GLFX_LOG ("pass", canvas->context,
      "frame %" G_GUINT64_FORMAT ": the CPU writes it in %" G_GINT64_FORMAT " µs", canvas->n_frames,
      g_get_monotonic_time () - start);
  return TRUE;
}
