#include "element/reframe.h"

#include <math.h>

/* While a prepared frame's stage is being negotiated, that is the answer. Otherwise the properties
 * give it. */
static gboolean
restage (GlfxFilter *filter, GlfxStage *stage, const gint wanted[GLFX_N_AXES])
{
  GST_OBJECT_LOCK (filter);
  const gboolean is_negotiating = filter->negotiates_stage;
  if (is_negotiating)
    *stage = filter->stage;
  GST_OBJECT_UNLOCK (filter);
  return is_negotiating || GLFX_FILTER_GET_CLASS (filter)->restage (filter, stage, wanted);
}

static void
remove_hdr_fields (GstStructure *structure)
{
  gst_structure_remove_fields (
      structure, "colorimetry", "mastering-display-info", "content-light-level", NULL);
}

/* A trial with a tiny HDR stage shows whether the effects change the size or the colour space. */
GstCaps *
glfx_reframe_widen (GlfxFilter *filter, const GstCaps *caps)
{
  GlfxStage trial = glfx_stage_start (&(GstVideoInfo){
      .width = 2, .height = 2, .colorimetry.transfer = GST_VIDEO_TRANSFER_SMPTE2084 });
  const gboolean resizes = restage (filter, &trial, (const gint[]){ 0, 0 });
  GstCaps *wide = gst_caps_copy (caps);

  for (guint i = 0; i < gst_caps_get_size (wide); i++) {
    GstStructure *structure = gst_caps_get_structure (wide, i);

    if (resizes)
      gst_structure_remove_fields (structure, "width", "height", "pixel-aspect-ratio", NULL);
    if (!glfx_colour_space_is_hdr (trial.colours))
      remove_hdr_fields (structure);
  }
  return wide;
}

static gint
find_nearest (const GstCaps *allowed, const gchar *side, gint length)
{
  g_autoptr (GstStructure) first = gst_caps_get_size (allowed) > 0
      ? gst_structure_copy (gst_caps_get_structure (allowed, 0))
      : NULL;

  if (first && gst_structure_has_field (first, side)) {
    gst_structure_fixate_field_nearest_int (first, side, length);
    gst_structure_get_int (first, side, &length);
  }
  return length;
}

/* The size among @allowed that is nearest to the stage's, with its aspect ratio where there is a
 * choice. */
static void
find_wanted (const GlfxStage *stage, const GstCaps *allowed, gint wanted[GLFX_N_AXES])
{
  const gint width =
      find_nearest (allowed, "width", glfx_stage_resize (stage, 0, 0).frame.max[GLFX_X]);

  wanted[GLFX_Y] =
      find_nearest (allowed, "height", glfx_stage_resize (stage, width, 0).frame.max[GLFX_Y]);
  wanted[GLFX_X] = find_nearest (
      allowed, "width", glfx_stage_resize (stage, 0, wanted[GLFX_Y]).frame.max[GLFX_X]);
}

static gboolean
allows_size (const GstCaps *allowed, const GstCaps *caps)
{
  static const gchar *const fields[] = { "width", "height", "pixel-aspect-ratio" };
  g_autoptr (GstCaps) size = gst_caps_new_empty_simple ("video/x-raw");

  gst_caps_set_features_simple (size, gst_caps_features_new_any ());
  for (gsize i = 0; i < G_N_ELEMENTS (fields); i++) {
    const GValue *value = gst_structure_get_value (gst_caps_get_structure (caps, 0), fields[i]);

    if (value)
      gst_caps_set_value (size, fields[i], value);
  }
  return gst_caps_can_intersect (size, allowed);
}

static void
set_colorimetry (GstCaps *caps, const GstVideoInfo *info)
{
  g_autofree gchar *text = gst_video_colorimetry_to_string (&info->colorimetry);

  if (text)
    gst_caps_set_simple (caps, "colorimetry", G_TYPE_STRING, text, NULL);
}

GstCaps *
glfx_reframe_caps (GlfxFilter *filter, const GstCaps *input, GstCaps *allowed, GError **error)
{
  g_autoptr (GstCaps) output = gst_caps_copy (input);
  gint wanted[GLFX_N_AXES];
  GstVideoInfo info;

  if (!glfx_format_read_caps (&info, input))
    return g_steal_pointer (&output);

  const GlfxStage before = glfx_stage_start (&info);
  GlfxStage after = before;
  find_wanted (&before, allowed, wanted);

  const gboolean resizes = restage (filter, &after, wanted);
  if (!glfx_colour_space_is_alike (before.colours, after.colours)) {
    info.colorimetry = (GstVideoColorimetry){ info.colorimetry.range,
      GST_VIDEO_INFO_IS_YUV (&info) ? GST_VIDEO_COLOR_MATRIX_BT709 : info.colorimetry.matrix,
      after.colours.transfer, after.colours.primaries };
    remove_hdr_fields (gst_caps_get_structure (output, 0));
    set_colorimetry (output, &info);
  }

  const gint width = after.frame.max[GLFX_X], height = after.frame.max[GLFX_Y];
  if (!glfx_stage_has_same_frame (&before, &after)) {
    /* The default colorimetry depends on the size, so the input's must now be named. */
    set_colorimetry (output, &info);
    gst_caps_set_simple (output, "width", G_TYPE_INT, width, "height", G_TYPE_INT, height,
        "pixel-aspect-ratio", GST_TYPE_FRACTION, 1, 1, NULL);
  }
  if (!resizes || allows_size (allowed, output))
    return g_steal_pointer (&output);
  g_set_error (error, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT,
      "The effects make frames of %dx%d, which the next element does not take", width, height);
  return NULL;
}

static gboolean
negotiate (GlfxFilter *filter, GError **error)
{
  GstBaseTransform *transform = GST_BASE_TRANSFORM (filter);
  const gdouble *size = filter->walk.stage.frame.max;
  g_autoptr (GstCaps) input = gst_pad_get_current_caps (transform->sinkpad);

  if (!glfx_texture_check_size (
          GST_GL_BASE_FILTER (filter)->context, size[GLFX_X], size[GLFX_Y], error))
    return FALSE;

  /* A negotiation that fails ends the stream, so it is tried only if it will work. */
  const gboolean is_routed = !filter->host || filter->host->reroute (GST_OBJECT_PARENT (filter));
  g_autoptr (GstCaps) allowed =
      is_routed ? gst_pad_peer_query_caps (transform->srcpad, NULL) : gst_caps_new_empty ();
  g_autoptr (GstCaps) output = glfx_reframe_caps (filter, input, allowed, error);
  if (!output)
    return FALSE;

  gst_base_transform_reconfigure_src (transform);
  if (gst_base_transform_reconfigure (transform))
    return TRUE;
  g_set_error_literal (error, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT,
      "The next element does not take the frame's new size");
  return FALSE;
}

static gboolean
has_fields (const GlfxFrameContext *frame)
{
  return GST_VIDEO_INFO_IS_INTERLACED (frame->info) &&
      (frame->info->interlace_mode != GST_VIDEO_INTERLACE_MODE_MIXED ||
          GST_BUFFER_FLAG_IS_SET (frame->buffer, GST_VIDEO_BUFFER_FLAG_INTERLACED));
}

gboolean
glfx_reframe_output (GlfxFilter *filter, GError **error)
{
  const GlfxStage *stage = &filter->walk.stage,
                  agreed = glfx_stage_start (&GST_GL_FILTER (filter)->out_info);

  if (has_fields (&filter->frame) && !glfx_rect_equal (stage->source, stage->input)) {
    g_set_error_literal (error, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT,
        "Scaling would mix the two fields of this interlaced video: put deinterlace first");
    return FALSE;
  }

  GST_OBJECT_LOCK (filter);
  /* Downstream may insist on another colour space, as after a LUT from HDR to SDR. So a change of
   * colour space is negotiated once, and not again for each frame. */
  const gboolean has_changed = filter->negotiates_stage =
      !glfx_stage_has_same_frame (stage, &agreed) ||
      (!glfx_colour_space_is_alike (stage->colours, agreed.colours) &&
          !glfx_colour_space_is_alike (stage->colours, filter->stage.colours));
  filter->stage = *stage;
  GST_OBJECT_UNLOCK (filter);
  if (!has_changed)
    return TRUE;

  const gboolean good = negotiate (filter, error);
  GST_OBJECT_LOCK (filter);
  filter->negotiates_stage = FALSE;
  GST_OBJECT_UNLOCK (filter);
  return good;
}

GstEvent *
glfx_reframe_pointer (GlfxFilter *filter, GstEvent *event)
{
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (GST_BASE_TRANSFORM_SRC_PAD (filter));
  gdouble x, y;
  GstVideoInfo info;

  if (!caps || !gst_video_info_from_caps (&info, caps) ||
      !gst_navigation_event_get_coordinates (event, &x, &y) || !isfinite (x) || !isfinite (y))
    return event;

  GST_OBJECT_LOCK (filter);
  const GlfxStage stage =
      glfx_rect_is_empty (filter->stage.frame) ? glfx_stage_start (&info) : filter->stage;
  const GlfxRect at = glfx_rect_map ((GlfxRect){ .min = { x, y } }, stage.source, stage.input);
  if (gst_navigation_event_get_type (event) == GST_NAVIGATION_EVENT_MOUSE_MOVE) {
    filter->has_pointer = TRUE;
    for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES; axis++)
      filter->pointer[axis] = at.min[axis] / stage.input.max[axis];
  }
  GST_OBJECT_UNLOCK (filter);

  event = gst_event_make_writable (event);
  gst_navigation_event_set_coordinates (event, at.min[GLFX_X], at.min[GLFX_Y]);
  return event;
}
