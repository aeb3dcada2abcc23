#include "coverage.h"

#include "scenes.h"

gboolean
box_holds (Box box, gint x, gint y)
{
  gdouble across = x + 0.5 - box.x, down = y + 0.5 - box.y;

  return across > 0 && across < box.width && down > 0 && down < box.height;
}

Box
box_grow (Box box, gdouble across, gdouble down)
{
  return (Box){ box.x - across, box.y - down, box.width + 2 * across, box.height + 2 * down };
}

Picture *
coverage_of_boxes (gint width, gint height, const Box *boxes, gsize n_boxes)
{
  Picture *coverage = picture_new (width, height);

  FOR_EACH_PIXEL (coverage, x, y) {
    gboolean covered = FALSE;

    for (gsize i = 0; i < n_boxes && !covered; i++)
      covered = box_holds (boxes[i], x, y);
    *picture_at (coverage, x, y) = pixel_grey (covered);
  }
  return coverage;
}

Pixel
pixel_invert (Pixel pixel)
{
  return (Pixel){ 1 - pixel[0], 1 - pixel[1], 1 - pixel[2], pixel[ALPHA] };
}

Picture *
coverage_mix (const Picture *input, const Picture *result, const Picture *coverage)
{
  Picture *output = picture_copy (input);

  FOR_EACH_PIXEL (output, x, y) {
    Pixel before = pixel_weight (*picture_at (input, x, y));
    Pixel after = pixel_weight (*picture_at (result, x, y));
    gfloat share = (*picture_at (coverage, x, y))[0];

    if (share > 0)
      *picture_at (output, x, y) = pixel_unweight (before + (after - before) * share);
  }
  return output;
}

void
frame_add_boxes (GstSample *frame, const gchar *type, const Box *boxes, gsize n_boxes)
{
  for (const Box *box = boxes; n_boxes > 0; box++, n_boxes--)
    gst_buffer_add_video_region_of_interest_meta (
        gst_sample_get_buffer (frame), type, (gint) box->x, (gint) box->y, box->width, box->height);
}

Picture *
rig_render_faces (Rig *rig, const Picture *picture, const Box *faces, gsize n_faces)
{
  g_autoptr (GstSample) input = frame_encode (picture, "format=RGBA");

  frame_add_boxes (input, "face", faces, n_faces);

  g_autoptr (GstSample) output = rig_process (rig, input);
  return frame_decode (output);
}

Picture *
coverage_measure (Rig *rig, gint width, gint height, const Box *faces, gsize n_faces)
{
  g_autoptr (Picture) white = scene_flat (width, height, 0xffffffff);

  return picture_apply (rig_render_faces (rig, white, faces, n_faces), pixel_invert);
}
