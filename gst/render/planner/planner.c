#include "render/planner/planner.h"

#include "render/cpu/cpu.h"
#include "render/filters/planar.h"
#include "render/planner/needs.h"

/* Up to this fraction of a frame, changing it in place is quicker than copying the rest. In place
 * has a cost too: the CPU has to store its result before it writes, and a GPU has to be waited
 * for. */
#define MAX_FRACTION_IN_PLACE 0.25
/* Interpolation reaches a chroma sample beyond the pixels that are asked for. */
#define UPLOAD_MARGIN 4

static void
settle_side_outputs (GlfxCanvas *canvas)
{
  while (canvas->side_outputs->len > 0) {
    glfx_picture_settle (canvas->side_outputs->pdata[0]);
    g_ptr_array_remove_index (canvas->side_outputs, 0);
  }
}

static void
write_patch (GlfxPicture *picture, GlfxVideo *source, GlfxVideo *target)
{
  const GlfxRect blocks = glfx_video_find_blocks (picture->space, picture->changed);

  source->needed = glfx_rect_grow (
      glfx_find_needed_input (picture, blocks, source->space), UPLOAD_MARGIN, UPLOAD_MARGIN);
  settle_side_outputs (picture->space->canvas);
  if (target != source)
    gst_video_frame_copy (&target->frame, &source->frame);
  if (glfx_cpu_takes (picture, target->info))
    glfx_cpu_write (picture, target, picture->changed);
  else
    glfx_video_patch (target, picture, picture->changed);
}

static void
write_whole (
    GlfxPicture *picture, const GlfxVideo *source, const GstVideoInfo *info, GstBuffer *output)
{
  GlfxCanvas *canvas = picture->space->canvas;

  settle_side_outputs (canvas);

  const gboolean is_on_cpu = glfx_cpu_takes (picture, info);
  const gboolean as_bytes = is_on_cpu || glfx_video_choose_packing (canvas, info) > 0;
  const GlfxVideo *target =
      glfx_video_open (canvas, info, output, GST_MAP_WRITE | (as_bytes ? 0 : GST_MAP_GL));

  if (!target)
    return;
  if (is_on_cpu)
    glfx_cpu_write (picture, target, picture->space->frame);
  else if (glfx_planar_can_blur (picture, source, target))
    glfx_planar_blur (picture, source, target);
  else
    glfx_video_encode (target, picture, source);
}

GstBuffer *
glfx_planner_write (
    GlfxPicture *picture, guint mark, GlfxVideo *source, const GstVideoInfo *info, GstBuffer *spare)
{
  GlfxCanvas *canvas = picture->space->canvas;
  /* Only the changed rectangle is drawn, and the CPU copies the rest, unless the output would then
   * have to be uploaded to a GPU. */
  const gboolean is_patch = picture->outside == source->picture && source->frame.buffer &&
      glfx_format_is_same (info, source->info) &&
      (canvas->packing || !glfx_buffer_has_textures (spare, info, canvas->context));

  glfx_pictures_keep (canvas, mark, &picture, 1);
  if (!is_patch) {
    write_whole (picture, source, info, spare);
    return spare;
  }

  const gboolean is_in_place = source->frame.map[0].flags & GST_MAP_WRITE &&
      glfx_rect_get_area (picture->changed) <=
          MAX_FRACTION_IN_PLACE * glfx_rect_get_area (picture->space->frame);
  GlfxVideo *target = is_in_place ? source : glfx_video_open (canvas, info, spare, GST_MAP_WRITE);

  if (target)
    write_patch (picture, source, target);
  return is_in_place ? source->frame.buffer : spare;
}
