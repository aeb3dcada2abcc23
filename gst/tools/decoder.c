#include "decoder.h"

#include <gst/pbutils/pbutils.h>
#include <stdio.h>

#include "compat/media.h"
#include "coverage/exif.h"
#include "interrupt.h"
#include "pipeline.h"
#include "skip.h"
#include "timing.h"

#define HOLD_KEY "glfx-render-hold"
#define EXPOSED_KEY "glfx-render-exposed"
#define START_KEY "glfx-render-start"

/* A track that takes longer starts so late that the demuxer has stopped short of it. */
#define SOUND_PATIENCE G_TIME_SPAN_SECOND

static gboolean
is_kind (const GstCaps *caps, const gchar *prefix)
{
  return !gst_caps_is_empty (caps) && !gst_caps_is_any (caps) &&
      g_str_has_prefix (gst_structure_get_name (gst_caps_get_structure (caps, 0)), prefix);
}

static gboolean
on_autoplug_continue (GstElement *decoder, GstPad *pad, GstCaps *caps, Input *input)
{
  g_autoptr (GstPad) source = gst_ghost_pad_get_target (GST_GHOST_PAD (pad));

  /* GStreamer's GIF demuxer can give no times, or loop for ever. */
  if (is_kind (caps, "image/gif"))
    return FALSE;
  mend_demuxed (source, &input->header);
  input->is_avi |= is_kind (caps, "video/x-msvideo");
  input->is_edited |= mend_is_quicktime (source);
  if (mend_is_quicktime (source) && !is_kind (caps, "audio/"))
    timing_watch_for_cut (source, &input->cut);
  return !is_kind (caps, "audio/") || mend_needs_parser (caps) ||
      (input->copyable_audio && !gst_caps_can_intersect (caps, input->copyable_audio));
}

static void
on_element_added (GstBin *decoder, GstElement *element, Input *input)
{
  if (GST_IS_VIDEO_DECODER (element))
    mend_coded_times (GST_VIDEO_DECODER_SINK_PAD (element), input->is_avi);
}

/* Phones and cameras add tracks of their own data, which nobody misses. */
static void
on_unknown_type (GstElement *decoder, GstPad *pad, GstCaps *caps, Input *input)
{
  if (!is_kind (caps, "video/") && !(is_kind (caps, "audio/") && input->copyable_audio))
    return;

  g_autofree gchar *codec = gst_pb_utils_get_codec_description (caps);
  GST_ELEMENT_ERROR (decoder, STREAM, CODEC_NOT_FOUND,
      ("GStreamer cannot decode %s: try gstreamer1.0-libav and gstreamer1.0-plugins-bad", codec),
      (NULL));
}

static void
announce (const Input *input, GstPad *pad)
{
  gst_element_post_message (input->decoder,
      gst_message_new_application (GST_OBJECT (pad), gst_structure_new_empty ("started")));
}

/* Stops at a track's first buffer, and notes its time. */
static GstPadProbeReturn
hold_data (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  const Input *input = data;
  const gboolean is_event = info->type & GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM;
  GstClockTimeDiff start = G_MAXINT64;

  if (is_event && GST_EVENT_TYPE (info->data) != GST_EVENT_EOS)
    return GST_PAD_PROBE_PASS;
  if (is_event && pad == input->video)
    GST_ELEMENT_ERROR (input->decoder, STREAM, DECODE, ("its video has no frames"), (NULL));
  if (!is_event) {
    const GstBuffer *first =
        GST_IS_BUFFER (info->data) ? info->data : gst_buffer_list_get (info->data, 0);

    if (pad == input->video && input->cut > 0 && first->pts <= input->cut)
      return GST_PAD_PROBE_DROP;
    start = timing_get_running_time (pad, first->pts, input->is_edited || pad == input->video);
  }
  g_object_set_data_full (G_OBJECT (pad), START_KEY, g_memdup2 (&start, sizeof start), g_free);
  announce (input, pad);
  return GST_PAD_PROBE_OK;
}

/* The file's order. decodebin puts the tracks that it decodes first. */
static gint
compare_tracks (gconstpointer a, gconstpointer b)
{
  g_autofree gchar *a_id = gst_pad_get_stream_id (GST_PAD (a));
  g_autofree gchar *b_id = gst_pad_get_stream_id (GST_PAD (b));

  return g_strcmp0 (a_id, b_id);
}

static void
on_pad_added (GstElement *decoder, GstPad *pad, Input *input)
{
  g_autoptr (GstCaps) caps = gst_pad_query_caps (pad, NULL);

  if (g_object_get_data (G_OBJECT (decoder), EXPOSED_KEY)) {
    GST_ELEMENT_ERROR (decoder, STREAM, DEMUX, ("its tracks change in the middle"), (NULL));
    return;
  }
  if (is_kind (caps, "image/gif")) {
    GST_ELEMENT_ERROR (decoder, STREAM, WRONG_TYPE,
        ("a still GIF needs gdk-pixbuf's loader, and an animated one is not supported"), (NULL));
    return;
  }
  if (is_kind (caps, "video/x-raw") && !input->video) {
    input->video = pad;
  } else if (is_kind (caps, "audio/") && input->copyable_audio) {
    input->audio = g_list_insert_sorted (input->audio, pad, compare_tracks);
  } else if (!is_kind (caps, "audio/") || input->main) {
    if (input->copyable_audio) {
      fprintf (stderr, "glfx-render: leaving out %s of '%s'\n",
          is_kind (caps, "video/") ? "a second video track" : "a subtitle or data track",
          input->path);
    }
    return;
  }
  input->held = g_list_prepend (input->held, pad);

  gulong hold =
      gst_pad_add_probe (pad, GST_PAD_PROBE_TYPE_BLOCK_DOWNSTREAM, hold_data, input, NULL);
  g_object_set_data (G_OBJECT (pad), HOLD_KEY, GSIZE_TO_POINTER (hold));
  mend_decoded (pad, pad == input->video);
}

static void
on_no_more_pads (GstElement *decoder, const Input *input)
{
  g_object_set_data (G_OBJECT (decoder), EXPOSED_KEY, decoder);
  if (input->video)
    announce (input, input->video);
  else
    GST_ELEMENT_ERROR (decoder, STREAM, WRONG_TYPE, ("there is no video in it"), (NULL));
}

static GstVideoOrientationMethod
read_orientation (GstPad *pad, const gchar *path)
{
  GstVideoOrientationMethod method = glfx_exif_read_orientation (path);

  for (guint i = 0;; i++) {
    g_autoptr (GstEvent) event = gst_pad_get_sticky_event (pad, GST_EVENT_TAG, i);
    GstTagList *tags;
    if (!event)
      return method;
    gst_event_parse_tag (event, &tags);
    gst_video_orientation_from_tag (tags, &method);
  }
}

static gboolean
turn_upright (Input *input, GstBin *pipeline, GError **error)
{
  GstVideoOrientationMethod method = read_orientation (input->video, input->path);
  if (method == GST_VIDEO_ORIENTATION_IDENTITY)
    return TRUE;

  GstVideoInfo *info = &input->info;
  if (method != GST_VIDEO_ORIENTATION_180 && method != GST_VIDEO_ORIENTATION_HORIZ &&
      method != GST_VIDEO_ORIENTATION_VERT) {
    const GstVideoInfo stored = *info;
    info->width = stored.height;
    info->height = stored.width;
    info->par_n = stored.par_d;
    info->par_d = stored.par_n;
  }

  /* The converter is for the few formats that videoflip does not know. */
  if (!pipeline_append (pipeline, &input->video, "videoconvert", error))
    return FALSE;
  GstElement *flip = pipeline_append (pipeline, &input->video, "videoflip", error);
  if (flip)
    g_object_set (flip, "video-direction", method, NULL);
  return flip != NULL;
}

/* NULL until the track has started. */
static const GstClockTimeDiff *
get_start (GstPad *pad)
{
  return pad ? g_object_get_data (G_OBJECT (pad), START_KEY) : NULL;
}

static gboolean
wait_for_tracks (const Input *input, GstBin *pipeline, GError **error)
{
  gint64 deadline = G_MAXINT64;

  for (;;) {
    pipeline_poll (pipeline, GST_MESSAGE_APPLICATION, error);
    if (*error)
      return FALSE;
    if (interrupt_count () > 0)
      return fail (error, "interrupted");
    if (!g_object_get_data (G_OBJECT (input->decoder), EXPOSED_KEY) || !get_start (input->video))
      continue;

    const GList *silent = input->held;
    while (silent && get_start (silent->data))
      silent = silent->next;
    deadline = MIN (deadline, g_get_monotonic_time () + SOUND_PATIENCE);
    if (*get_start (input->video) != G_MAXINT64 && (!silent || g_get_monotonic_time () > deadline))
      return TRUE;
  }
}

static void
set_origin (Input *input)
{
  const GstClockTimeDiff first_frame = *get_start (input->video);
  GstClockTimeDiff origin =
      first_frame - (input->main ? (GstClockTimeDiff) input->main->first_frame : 0);

  for (const GList *track = input->held; track; track = track->next) {
    if (get_start (track->data))
      origin = MIN (origin, *get_start (track->data));
  }
  for (const GList *track = input->held; track; track = track->next)
    timing_set_origin (
        track->data, origin + (track->data == input->video ? 0 : (GstClockTimeDiff) input->start));
  input->first_frame = first_frame - origin;
  if (input->needed_from > 0)
    skip_decoding (input->video, origin + (GstClockTimeDiff) input->needed_from);
}

/* Matroska marks the default track, and MP4 the others. */
static guint
find_default_track (const GList *tracks)
{
  gint best = 0, best_rank = G_MININT;

  for (gint i = 0; tracks; tracks = tracks->next, i++) {
    g_autoptr (GstEvent) start = gst_pad_get_sticky_event (tracks->data, GST_EVENT_STREAM_START, 0);
    GstStreamFlags flags = GST_STREAM_FLAG_NONE;

    if (start)
      gst_event_parse_stream_flags (start, &flags);

    const gint rank = !!(flags & GST_STREAM_FLAG_SELECT) - !!(flags & GST_STREAM_FLAG_UNSELECT);
    best = rank > best_rank ? i : best;
    best_rank = MAX (rank, best_rank);
  }
  return best;
}

gboolean
decoder_open (Input *input, GstBin *pipeline, GError **error)
{
  GstPad *tail = NULL;
  GstElement *source = pipeline_append (pipeline, &tail, "filesrc", error);
  if (!source)
    return FALSE;
  input->header.duration = GST_CLOCK_TIME_NONE;
  mend_movie_header (tail, &input->header);
  GstElement *decoder = pipeline_append (pipeline, &tail, "decodebin", error);
  if (!decoder)
    return FALSE;

  input->decoder = decoder;
  pipeline_blame (source, "read", input->path);
  pipeline_blame (decoder, "read", input->path);
  g_object_set (source, "location", input->path, NULL);
  /* Hardware decoders can hand over formats and memory that the effects do not take. */
  g_object_set (decoder, "force-sw-decoders", TRUE, NULL);
  g_signal_connect (decoder, "autoplug-continue", G_CALLBACK (on_autoplug_continue), input);
  g_signal_connect (decoder, "element-added", G_CALLBACK (on_element_added), input);
  g_signal_connect (decoder, "unknown-type", G_CALLBACK (on_unknown_type), input);
  g_signal_connect (decoder, "pad-added", G_CALLBACK (on_pad_added), input);
  g_signal_connect (decoder, "no-more-pads", G_CALLBACK (on_no_more_pads), input);

  if (!pipeline_set_state (pipeline, source, GST_STATE_READY, error) ||
      !pipeline_set_state (pipeline, decoder, GST_STATE_PAUSED, error))
    return FALSE;
  gst_element_set_state (source, GST_STATE_PAUSED);
  if (!wait_for_tracks (input, pipeline, error))
    return FALSE;
  set_origin (input);

  gint64 duration;
  input->duration =
      gst_pad_query_duration (input->video, GST_FORMAT_TIME, &duration) && duration > 0
      ? (GstClockTime) duration
      : input->header.duration;
  input->default_audio = find_default_track (input->audio);

  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (input->video);
  gst_video_mastering_display_info_from_caps (&input->display, caps);
  mend_get_video_info (input->video, &input->info);
  return turn_upright (input, pipeline, error);
}

static gboolean
release_pad (GstElement *decoder, GstPad *pad, gpointer data)
{
  gulong hold = GPOINTER_TO_SIZE (g_object_steal_data (G_OBJECT (pad), HOLD_KEY));

  if (hold)
    gst_pad_remove_probe (pad, hold);
  return TRUE;
}

void
decoder_start (const Input *input)
{
  if (input->decoder)
    gst_element_foreach_src_pad (input->decoder, release_pad, NULL);
}
