#include "render/cpu/cpu.h"

#include "render/cpu/evaluate.h"
#include "render/debug.h"

/* The most filters and mixes in a row; an effect with a region is one of each. A filter may hold
 * its result as floats until the frame ends, so a longer chain is left to GL. */
#define MAX_DEPTH 16
/* The least area of a cell, in pixels, that is worth reading back. Smaller cells take longer to
 * read than GL takes to finish the frame. */
#define MIN_CELL_AREA 6
/* From this radius on, GL shrinks RGB so far that its blur is quicker than the CPU's and an upload.
 */
#define MAX_RGB_RADIUS 14

struct GlfxCpu {
  GlfxEvaluation evaluation;
  gboolean has_checked_alpha, is_opaque;
};

GlfxCpu *
glfx_cpu_new (void)
{
  return g_memdup2 (&(GlfxCpu){ { glfx_workspace_new () } }, sizeof (GlfxCpu));
}

void
glfx_cpu_free (GlfxCpu *self)
{
  glfx_workspace_free (self->evaluation.workspace);
  g_free (self);
}

/* Filters need premultiplied colour, which a frame's components are only if its alpha is full. That
 * is true of most video in a format with alpha, so it is checked once for each frame. */
static gboolean
is_opaque (GlfxCpu *self)
{
  const GstVideoFrame *frame = &self->evaluation.frame;

  if (!self->has_checked_alpha) {
    self->has_checked_alpha = self->is_opaque = TRUE;
    for (gint y = 0;
         glfx_format_has_alpha (&frame->info) && self->is_opaque && y < frame->info.height; y++) {
      const GlfxRows row = glfx_rows_skip (glfx_frame_get_rows (frame, GST_VIDEO_COMP_A), 0, y);

      self->is_opaque = glfx_kernels ()->is_full (&row, frame->info.width);
    }
  }
  return self->is_opaque;
}

/* Reading GL's coarse cells back lets the CPU write the frame, which encodes Y'CbCr faster. It is
 * not done when colours may lie beyond black or white, as only GL brings those into range. */
static gboolean
is_worth_reading (const GlfxPicture *filter)
{
  const GlfxCanvas *canvas = filter->space->canvas;
  const GlfxPicture *result = filter->settled;
  const GlfxPicture *cells = result->kind == GLFX_NODE_BLOCKS ? result->inputs[0] : result;

  return (filter->kind == GLFX_NODE_BLUR || filter->kind == GLFX_NODE_MOSAIC) && !result->baked &&
      glfx_picture_is_stored (cells) &&
      GST_VIDEO_INFO_IS_YUV (&canvas->cpu->evaluation.frame.info) && filter->opaque &&
      !filter->overshoots && glfx_canvas_reads_floats (canvas) &&
      cells->grid.step[GLFX_X] * cells->grid.step[GLFX_Y] >= MIN_CELL_AREA;
}

static gboolean
is_filter (const GlfxPicture *picture)
{
  return picture->kind >= GLFX_NODE_BLUR && picture->kind <= GLFX_NODE_STREAK;
}

static gboolean
is_runnable (const GlfxPicture *picture, guint depth)
{
  if (depth > MAX_DEPTH || (picture->outside && !is_runnable (picture->outside, depth + 1)))
    return FALSE;
  if (is_filter (picture))
    return picture->settled ? is_worth_reading (picture)
                            : is_runnable (picture->inputs[0], depth + 1);
  if (picture->kind == GLFX_NODE_MIX)
    return !picture->settled && picture->inputs[2] && is_runnable (picture->inputs[1], depth + 1) &&
        is_runnable (picture->inputs[0], depth + 1);
  if (picture->kind == GLFX_NODE_SOLID)
    return picture->numbers[3] == 1;
  return picture->kind == GLFX_NODE_VIDEO || picture->kind == GLFX_NODE_GREY_VIDEO;
}

static gboolean
can_run (const GlfxPicture *picture)
{
  const GlfxCanvas *canvas = picture->space->canvas;

  return canvas->cpu && !canvas->error && is_runnable (picture, 0) && is_opaque (canvas->cpu);
}

/* Computes @area of one component, and uploads it as a plane of floats, four to a texel. */
static GlfxPicture *
upload_component (GlfxEvaluation *evaluation, GlfxPicture *picture, guint component, GlfxRect area)
{
  const GlfxSpace *space = picture->space;
  const GlfxSampling sampling = glfx_evaluation_get_sampling (evaluation, space, component);
  GlfxGrid grid =
      glfx_grid_cover (area, GLFX_BAND * sampling.block[GLFX_X], sampling.block[GLFX_Y]);
  const GlfxWindow window = glfx_sampling_cover (&sampling, glfx_grid_get_rect (grid));
  const gsize stride = sizeof (gfloat) * GLFX_BAND * grid.count[GLFX_X],
              used = sizeof (gfloat) * GLFX_WIDTH (window);
  const GlfxRows rows = {
    glfx_workspace_borrow (evaluation->workspace, stride * grid.count[GLFX_Y]), stride
  };

  glfx_raster_write (glfx_evaluate (evaluation, picture, component, window), window, rows, 0, 0);
  /* GLSL picks a sample by multiplying the texel's others by 0, so the padding must not be NaN. */
  for (gint y = 0; y < grid.count[GLFX_Y]; y++)
    memset (rows.data + y * stride + used, 0, stride - used);
  grid.step[GLFX_X] /= (gdouble) GLFX_BAND / GLFX_PACKED_CHANNELS;
  grid.count[GLFX_X] *= GLFX_BAND / GLFX_PACKED_CHANNELS;

  const GlfxStorage floats = space->canvas->abilities->floats;
  GlfxPicture *stored = glfx_picture_new_blank (space, floats, grid, FALSE);
  glfx_canvas_upload (
      space->canvas, stored->texture.id, &(GlfxBitmap){ rows.data, stride, stride, floats }, grid);
  return stored;
}

static gboolean
is_quicker_here (const GlfxPicture *filter, const GstVideoInfo *info)
{
  if (filter->kind == GLFX_NODE_MOSAIC)
    return FALSE;
  if (GST_VIDEO_INFO_IS_RGB (info))
    return filter->kind != GLFX_NODE_BLUR || filter->node.size < MAX_RGB_RADIUS;
  return GST_VIDEO_INFO_IS_YUV (info) && !glfx_format_has_alpha (info);
}

/* GLSL is about to read a filter. Returns it filtered here and uploaded, or NULL to leave it to GL.
 */
static GlfxPicture *
run_for_gl (GlfxPicture *picture)
{
  GlfxCanvas *canvas = picture->space->canvas;
  GlfxEvaluation *evaluation = &canvas->cpu->evaluation;
  const GstVideoInfo *info = &evaluation->frame.info;
  const GlfxRect area =
      glfx_rect_intersect (glfx_rect_grow (picture->node.area, 1, 1), picture->space->frame);
  GstVideoInfo planar;

  if (!is_filter (picture) || !is_quicker_here (picture, info) ||
      !canvas->abilities->draws_floats || glfx_rect_is_empty (area) || !can_run (picture))
    return NULL;

  gst_video_info_set_format (&planar,
      info->finfo->h_sub[GST_VIDEO_COMP_U]       ? GST_VIDEO_FORMAT_I420
          : info->finfo->w_sub[GST_VIDEO_COMP_U] ? GST_VIDEO_FORMAT_Y42B
                                                 : GST_VIDEO_FORMAT_Y444,
      info->width, info->height);
  GlfxVideo video = { picture->space, &planar };
  for (guint c = 0; c < GST_VIDEO_INFO_N_PLANES (&planar); c++)
    video.planes[c] = (GlfxPlane){ upload_component (evaluation, picture, c, area),
      glfx_format_get_component (&planar, c), GLFX_PACKED_CHANNELS, .packed = TRUE };

  /* No plane of alpha was uploaded, as the frame is opaque. */
  GlfxColourMap decoding = glfx_format_get_decoding (info);
  decoding.offsets[GST_VIDEO_COMP_A] = 1;
  return glfx_video_decode (&video, decoding);
}

void
glfx_cpu_begin (GlfxCpu *self, const GlfxVideo *input)
{
  GlfxCanvas *canvas = input->space->canvas;
  const GstVideoInfo *info = input->info;

  if (!canvas->uses_cpu || !input->frame.buffer || G_BYTE_ORDER != G_LITTLE_ENDIAN ||
      (info->finfo->depth[0] != 8 && GST_VIDEO_INFO_FORMAT (info) != GST_VIDEO_FORMAT_P010_10LE) ||
      GST_VIDEO_INFO_INTERLACE_MODE (info) == GST_VIDEO_INTERLACE_MODE_ALTERNATE)
    return;
  self->evaluation.frame = input->frame;
  self->has_checked_alpha = FALSE;
  canvas->cpu = self;
  canvas->run_on_cpu = run_for_gl;
}

void
glfx_cpu_end (GlfxCpu *self, GlfxCanvas *canvas)
{
  canvas->cpu = NULL;
  glfx_evaluation_end (&self->evaluation);
  glfx_workspace_end_frame (self->evaluation.workspace);
}

/* Has GL run the filters whose input is GLSL, as the CPU may be able to go on from their cells. */
static void
settle_for_cpu (GlfxPicture *picture)
{
  if (picture->settled || (picture->kind != GLFX_NODE_MIX && !is_filter (picture)) ||
      can_run (picture))
    return;
  if (picture->kind == GLFX_NODE_MIX)
    settle_for_cpu (picture->inputs[1]);
  settle_for_cpu (picture->inputs[0]);
  if (!can_run (picture) && (is_filter (picture) || picture->is_link))
    glfx_picture_settle (picture);
}

/* A plane's first component writes whole words, and later ones keep the other bits. At 8 bits the
 * first also sets those other bits, which fills padding and alpha. */
static void
write_component (const GlfxRaster *raster, GlfxWindow window, const GstVideoFrame *frame, guint c)
{
  const GlfxRows rows = glfx_frame_get_rows (frame, c);
  const gboolean is_first =
      c == glfx_format_get_first_component (&frame->info, frame->info.finfo->plane[c]);
  const guint32 others = ~(rows.max << rows.shift);

  if (c != GST_VIDEO_COMP_A || is_first)
    glfx_raster_write (raster, window, glfx_rows_skip (rows, GLFX_LEFT (window), GLFX_TOP (window)),
        is_first ? 0 : others, is_first && rows.max == G_MAXUINT8 ? others : 0);
}

static void
write_area (
    GlfxEvaluation *evaluation, GlfxPicture *picture, const GstVideoFrame *frame, GlfxRect area)
{
  const gboolean is_in_place = frame->buffer == evaluation->frame.buffer;
  const guint count = GST_VIDEO_FRAME_N_COMPONENTS (frame);
  GlfxWindow windows[GST_VIDEO_MAX_COMPONENTS];
  GlfxRaster *rasters[GST_VIDEO_MAX_COMPONENTS];

  for (guint c = 0; c < count; c++) {
    const GlfxSampling sampling = glfx_evaluation_get_sampling (evaluation, picture->space, c);

    windows[c] = glfx_sampling_cover (&sampling, area);
    if (glfx_window_is_empty (windows[c]))
      return;
    rasters[c] = c == GST_VIDEO_COMP_A
        ? glfx_raster_new_constant (evaluation->workspace, windows[c], 1)
        : glfx_evaluate (evaluation, picture, c, windows[c]);
    /* In place, all components must be read before any is written. Otherwise each is written at
     * once, while it is in the cache. */
    if (is_in_place)
      rasters[c] = glfx_raster_copy (rasters[c], windows[c]);
    else
      write_component (rasters[c], windows[c], frame, c);
  }
  glfx_canvas_check (picture->space->canvas);
  for (guint c = 0; is_in_place && !picture->space->canvas->error && c < count; c++)
    write_component (rasters[c], windows[c], frame, c);
}

gboolean
glfx_cpu_takes (GlfxPicture *picture, const GstVideoInfo *info)
{
  const GlfxCpu *self = picture->space->canvas->cpu;

  if (!self || !glfx_format_is_same (info, &self->evaluation.frame.info))
    return FALSE;
  settle_for_cpu (picture);
  return can_run (picture);
}

void
glfx_cpu_write (GlfxPicture *picture, const GlfxVideo *output, GlfxRect area)
{
  GlfxCanvas *canvas = picture->space->canvas;
  GlfxEvaluation *evaluation = &canvas->cpu->evaluation;
  const GlfxSampling chroma =
      glfx_evaluation_get_sampling (evaluation, picture->space, GST_VIDEO_COMP_U);
  const gint64 start = g_get_monotonic_time ();

  /* Luma may share its words with chroma, so all components are written in the same blocks. */
  write_area (evaluation, picture, &output->frame,
      glfx_grid_get_rect (glfx_grid_cover (
          glfx_rect_grow (area, 1, 1), chroma.block[GLFX_X], chroma.block[GLFX_Y])));
  GLFX_LOG ("pass", canvas->context,
      "frame %" G_GUINT64_FORMAT ": the CPU writes it in %" G_GINT64_FORMAT " µs", canvas->n_frames,
      g_get_monotonic_time () - start);
}
