#include "rig.h"

#include <gst/check/gstcheck.h>

#include "pipeline.h"

static GstPadProbeReturn
note_entry (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  Rig *rig = data;

  rig->memory_in = gst_buffer_peek_memory (info->data, 0);
  rig->calls_before = gl_calls_since ((GlCalls){ 0 });
  return GST_PAD_PROBE_OK;
}

static GstPadProbeReturn
note_exit (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  Rig *rig = data;

  rig->passed_through = gst_buffer_peek_memory (info->data, 0) == rig->memory_in;
  rig->calls = gl_calls_since (rig->calls_before);
  return GST_PAD_PROBE_OK;
}

static void
probe_subject (Rig *rig, const gchar *pad_name, GstPadProbeCallback callback)
{
  g_autoptr (GstPad) pad = gst_element_get_static_pad (rig->subject, pad_name);

  gst_pad_add_probe (pad, GST_PAD_PROBE_TYPE_BUFFER, callback, rig, NULL);
}

/* Keeps warnings aside, so that waiting for an error does not drop them. */
static GstBusSyncReply
sort_message (GstBus *bus, GstMessage *message, gpointer warnings)
{
  if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_ERROR)
    return GST_BUS_PASS;
  if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_WARNING)
    g_async_queue_push (warnings, message_take_text (message));
  else
    gst_message_unref (message);
  return GST_BUS_DROP;
}

static Rig *
rig_around (GstElement *bin)
{
  Rig *rig = g_new0 (Rig, 1);
  GstElement *named = gst_bin_get_by_name (GST_BIN (bin), "subject");

  gst_object_ref_sink (bin);
  rig->subject = named ? named : gst_object_ref (bin);
  rig->warnings = g_async_queue_new_full (g_free);
  rig->bus = gst_bus_new ();
  gst_bus_set_sync_handler (rig->bus, sort_message, rig->warnings, NULL);
  gst_element_set_bus (bin, rig->bus);
  context_share (bin);

  rig->harness = gst_harness_new_with_element (bin, "sink", "src");
  gst_harness_set_live (rig->harness, FALSE);
  gst_harness_add_propose_allocation_meta (rig->harness, GST_VIDEO_META_API_TYPE, NULL);
  gst_harness_set_sink_caps_str (rig->harness, "video/x-raw");
  probe_subject (rig, "sink", note_entry);
  probe_subject (rig, "src", note_exit);
  gst_object_unref (bin);
  return rig;
}

Rig *
rig_new_launch (const gchar *format, ...)
{
  g_autofree gchar *launch = FORMAT_ARGUMENTS (format);
  g_autoptr (GError) error = NULL;
  GstElement *bin = gst_parse_bin_from_description (launch, TRUE, &error);

  fail_if (error, "%s: %s", launch, error ? error->message : "");
  return rig_around (bin);
}

Rig *
rig_new (const gchar *format, ...)
{
  g_autofree gchar *effect = FORMAT_ARGUMENTS (format);

  return rig_new_launch ("glupload ! %s name=subject ! gldownload", effect);
}

Rig *
rig_new_bin (const gchar *format, ...)
{
  g_autofree gchar *effects = FORMAT_ARGUMENTS (format);
  GstElement *bin = gst_element_factory_make_full ("glfxbin", "effects", effects, NULL);

  fail_unless (bin, "there is no glfxbin");
  return rig_around (bin);
}

void
rig_free (Rig *rig)
{
  gst_harness_teardown (rig->harness);
  gst_bus_set_flushing (rig->bus, TRUE);
  gst_object_unref (rig->subject);
  gst_object_unref (rig->bus);
  g_async_queue_unref (rig->warnings);
  g_free (rig);
}

static void
set_from_text (GstElement *element, const gchar *name, const gchar *value)
{
  g_autoptr (GObject) owner = NULL;
  GParamSpec *spec = g_object_class_find_property (G_OBJECT_GET_CLASS (element), name);

  if (spec)
    owner = g_object_ref (G_OBJECT (element));
  else if (GST_IS_CHILD_PROXY (element))
    gst_child_proxy_lookup (GST_CHILD_PROXY (element), name, &owner, &spec);

  if (owner && spec)
    gst_util_set_object_arg (owner, spec->name, value);
  else
    ck_abort_msg ("%s has no property \"%s\"", G_OBJECT_TYPE_NAME (element), name);
}

void
rig_set (Rig *rig, const gchar *format, ...)
{
  g_autofree gchar *settings = FORMAT_ARGUMENTS (format);
  g_auto (GStrv) words = g_strsplit (settings, " ", -1);

  for (gchar **word = words; *word; word++) {
    g_auto (GStrv) pair = g_strsplit (*word, "=", 2);

    set_from_text (rig->subject, pair[0], pair[1]);
  }
}

void
rig_demand (Rig *rig, const gchar *fields)
{
  g_autofree gchar *caps = g_strconcat ("video/x-raw,", fields, NULL);

  gst_harness_set_sink_caps_str (rig->harness, caps);
}

void
rig_seek (Rig *rig, GstClockTime time)
{
  GstSegment segment;

  gst_segment_init (&segment, GST_FORMAT_TIME);
  segment.start = segment.time = segment.position = rig->time = time;
  gst_harness_push_event (rig->harness, gst_event_new_flush_start ());
  gst_harness_push_event (rig->harness, gst_event_new_flush_stop (TRUE));
  gst_harness_push_event (rig->harness, gst_event_new_segment (&segment));
}

void
rig_restart (Rig *rig)
{
  gst_element_set_state (rig->harness->element, GST_STATE_NULL);
  gst_pad_set_active (rig->harness->srcpad, FALSE);
  gst_pad_set_active (rig->harness->srcpad, TRUE);
  gst_harness_play (rig->harness);
  gst_harness_push_event (rig->harness, gst_event_new_stream_start ("again"));
  rig->time = 0;
}

static GstFlowReturn
push (Rig *rig, GstSample *frame)
{
  g_autoptr (GstCaps) current = gst_pad_get_current_caps (rig->harness->srcpad);
  GstCaps *caps = gst_sample_get_caps (frame);
  GstBuffer *input = gst_buffer_copy (gst_sample_get_buffer (frame));

  if (!current || !gst_caps_is_equal (current, caps))
    gst_harness_set_src_caps (rig->harness, gst_caps_ref (caps));

  GST_BUFFER_PTS (input) = rig->time;
  GST_BUFFER_DURATION (input) = RIG_FRAME_DURATION;
  rig->time += RIG_FRAME_DURATION;
  return gst_harness_push (rig->harness, input);
}

/* Returns the frame that comes out, or else sets `error`. A bin may answer from another thread. */
static GstBuffer *
process (Rig *rig, GstSample *frame, gchar **error)
{
  GstClockTime deadline = gst_util_get_timestamp () + PATIENCE;
  GstFlowReturn flow = push (rig, frame);
  GstBuffer *output = NULL;

  while (!(*error = message_take_text (gst_bus_pop (rig->bus)))) {
    if ((output = gst_harness_try_pull (rig->harness)))
      break;
    if (flow != GST_FLOW_OK || gst_util_get_timestamp () > deadline)
      ck_abort_msg ("no frame and no error, with the flow %s, for %s", gst_flow_get_name (flow),
          gst_caps_to_string (gst_sample_get_caps (frame)));
    g_usleep (200);
  }
  return output;
}

GstSample *
rig_try (Rig *rig, GstSample *frame, gchar **error)
{
  g_autoptr (GstBuffer) output = process (rig, frame, error);
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (rig->harness->sinkpad);

  fail_if (*error && gst_harness_buffers_in_queue (rig->harness), "a frame came out: %s", *error);
  return output ? gst_sample_new (output, caps, NULL, NULL) : NULL;
}

GstSample *
rig_process (Rig *rig, GstSample *frame)
{
  g_autofree gchar *error = NULL;
  GstSample *output = rig_try (rig, frame, &error);

  fail_unless (output, "%s", error);
  return output;
}

gchar *
rig_error (Rig *rig, const Picture *picture)
{
  g_autoptr (GstSample) input = frame_encode (picture, "format=RGBA");
  gchar *error = NULL;
  g_autoptr (GstSample) output = rig_try (rig, input, &error);

  fail_if (output, "a frame came out");
  return error;
}

gchar *
rig_warning (Rig *rig)
{
  return g_async_queue_try_pop (rig->warnings);
}

Picture *
rig_render_as (Rig *rig, const Picture *picture, const gchar *fields)
{
  g_autoptr (GstSample) input = frame_encode (picture, fields);
  g_autoptr (GstSample) output = rig_process (rig, input);

  return frame_decode (output);
}

Picture *
rig_render (Rig *rig, const Picture *picture)
{
  return rig_render_as (rig, picture, "format=RGBA");
}
