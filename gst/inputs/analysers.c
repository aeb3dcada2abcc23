#include "inputs/analysers.h"

#include "inputs/boxmeta.h"

const GlfxAnalyserInfo glfx_analysers[GLFX_N_ANALYSERS] = {
  [GLFX_FACES] = { "glfxfaces", "face" },
  [GLFX_BODIES] = { "glfxbodies", "person" },
  [GLFX_FOLLOWED] = { "glfxfollow", "followed", "follow box=X,Y,WIDTH,HEIGHT at=TIME" },
  [GLFX_TEXT] = { "glfxtext", "text" },
  [GLFX_EMAIL] = { "glfxtext", "email" },
  [GLFX_IP] = { "glfxtext", "ip" },
  [GLFX_KEY] = { "glfxtext", "key" },
  [GLFX_CARD] = { "glfxtext", "card" },
  [GLFX_WORDS] = { "glfxtext", "words", "text words=\"Jane Doe,ACME\"" },
  [GLFX_PATTERN] = { "glfxtext", "pattern", "text pattern=EXPRESSION" },
  [GLFX_PERSON] = { "glfxperson", "@person" },
};

GlfxAnalyserSet
glfx_analysers_for_roi (const gchar *roi)
{
  g_auto (GStrv) labels = glfx_roi_split (roi);
  GlfxAnalyserSet set = 0;

  for (GlfxAnalyserKind kind = 0; kind < GLFX_PERSON; kind++)
    set |= g_strv_contains ((const gchar *const *) labels, glfx_analysers[kind].label) << kind;
  return set;
}

gboolean
glfx_analysers_cover_roi (GlfxAnalyserSet set, const gchar *roi)
{
  g_auto (GStrv) labels = glfx_roi_split (roi);

  for (gchar **label = labels; *label; label++) {
    if (**label && !(glfx_analysers_for_roi (*label) & set))
      return FALSE;
  }
  return TRUE;
}

GstElement *
glfx_analyser_new (GlfxAnalyserKind kind, GError **error)
{
  const GlfxAnalyserInfo *info = &glfx_analysers[kind];
  GstElement *element = gst_element_factory_make (info->factory, NULL);

  if (!element)
    g_set_error (error, GST_CORE_ERROR, GST_CORE_ERROR_MISSING_PLUGIN,
        "%s%s needs the element %s: install the plugin glfxvision (gstreamer1.0-glfx-vision), or "
        "set detect=false if a detector of your own finds it",
        kind == GLFX_PERSON ? "" : "roi=", info->label, info->factory);
  return element ? gst_object_ref_sink (element) : NULL;
}

typedef struct {
  GQuark label;
  gboolean is_empty;
} Search;

static GstFlowReturn
note_if_empty (GstPad *pad, GstObject *parent, GstBuffer *frame)
{
  g_autoptr (GArray) boxes = glfx_boxes_read (frame);
  Search *search = gst_pad_get_element_private (pad);

  search->is_empty = TRUE;
  for (guint i = 0; i < boxes->len; i++)
    search->is_empty &= g_array_index (boxes, GlfxLabelledBox, i).label != search->label;
  gst_buffer_unref (frame);
  return GST_FLOW_OK;
}

gboolean
glfx_analyser_may_find (GlfxAnalyserKind kind, const GlfxImageFile *picture)
{
  g_autoptr (GstElement) analyser =
      glfx_analysers[kind].example ? NULL : glfx_analyser_new (kind, NULL);
  g_autoptr (GstPad) end = gst_object_ref_sink (gst_pad_new (NULL, GST_PAD_SINK));
  Search search = { g_quark_from_static_string (glfx_analysers[kind].label) };
  GstSegment segment;
  GstVideoInfo info;

  if (!analyser)
    return TRUE;
  gst_segment_init (&segment, GST_FORMAT_TIME);
  gst_video_info_set_format (&info, GST_VIDEO_FORMAT_RGBA, picture->width, picture->height);

  g_autoptr (GstCaps) caps = gst_video_info_to_caps (&info);
  GstPad *sink = analyser->sinkpads->data;

  gst_pad_set_element_private (end, &search);
  gst_pad_set_chain_function (end, note_if_empty);
  gst_pad_set_active (end, TRUE);
  gst_pad_link_full (analyser->srcpads->data, end, GST_PAD_LINK_CHECK_NOTHING);
  gst_element_set_state (analyser, GST_STATE_PLAYING);
  gst_pad_send_event (sink, gst_event_new_stream_start ("picture"));
  gst_pad_send_event (sink, gst_event_new_caps (caps));
  gst_pad_send_event (sink, gst_event_new_segment (&segment));
  gst_pad_chain (sink,
      gst_buffer_new_wrapped_full (
          GST_MEMORY_FLAG_READONLY, picture->pixels, info.size, 0, info.size, NULL, NULL));
  gst_pad_send_event (sink, gst_event_new_eos ());
  gst_element_set_state (analyser, GST_STATE_NULL);
  return !search.is_empty;
}
