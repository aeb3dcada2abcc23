#include "bin/routing.h"

#include "bin/adapter.h"
#include "bin/importer.h"
#include "bin/negotiation.h"
#include "element/caps.h"
#include "element/filter.h"
#include "element/reframe.h"
#include "render/debug.h"

#define ADAPTER_KEY "glfx-adapter"
#define BIN_KEY "glfx-bin"
#define GIVEN_KEY "glfx-caps"

GstElement *
glfx_routing_get_adapter (GstPad *ghost)
{
  return g_object_get_data (G_OBJECT (ghost), ADAPTER_KEY);
}

static GlfxBin *
get_bin (GstPad *ghost)
{
  return g_object_get_data (G_OBJECT (ghost), BIN_KEY);
}

static void
note_renderer (GlfxBin *self, const gchar *renderer)
{
  GST_OBJECT_LOCK (self);
  const gboolean has_changed = g_strcmp0 (self->renderer, renderer) != 0;
  g_free (self->renderer);
  self->renderer = g_strdup (renderer);
  GST_OBJECT_UNLOCK (self);
  if (has_changed)
    g_object_notify (G_OBJECT (self), "renderer");
}

/* The formats that the group supports in its GL context, at the size of @video. NULL if there is no
 * context, or after posting an error for a frame that is too large. */
static GstCaps *
find_supported (GlfxBin *self, const GstCaps *video)
{
  g_autoptr (GstGLContext) context = glfx_filter_find_context (GLFX_FILTER (self->group));
  GstVideoInfo info;
  g_autoptr (GError) error = NULL;

  if (!context || !gst_video_info_from_caps (&info, video))
    return NULL;

  note_renderer (self, glfx_abilities_of (context)->renderer);
  if (!glfx_texture_check_size (context, info.width, info.height, &error)) {
    GST_ELEMENT_ERROR (self, STREAM, FORMAT, ("A frame of %s.", error->message), (NULL));
    return NULL;
  }

  g_autoptr (GstCaps) sized = glfx_caps_new_template ();

  gst_caps_set_simple (
      sized, "width", G_TYPE_INT, info.width, "height", G_TYPE_INT, info.height, NULL);
  return glfx_caps_transform (sized, context);
}

/* A DMABuf's caps may hide its format, and hardware most often gives 4:2:0. */
static const GstVideoFormatInfo *
get_source_format (const GstCaps *given)
{
  const gchar *name = gst_structure_get_string (gst_caps_get_structure (given, 0), "format");
  const GstVideoFormatInfo *format =
      gst_video_format_get_info (gst_video_format_from_string (name));

  return format && format->n_components > 0 ? format
                                            : gst_video_format_get_info (GST_VIDEO_FORMAT_NV12);
}

/* Sets @error only if downstream does not take the size. */
static gboolean
route_output (GlfxBin *self, const GstCaps *input, GError **error)
{
  /* The caps at the bin's own pad. They differ from @input only if a glupload stands in between. */
  const GstCaps *given = g_object_get_data (G_OBJECT (self->sink), GIVEN_KEY);

  gst_pad_check_reconfigure (self->src);

  g_autoptr (GstCaps) allowed = gst_pad_peer_query_caps (self->src, NULL);
  g_autoptr (GstCaps) result = glfx_reframe_caps (
      GLFX_FILTER (self->group), glfx_caps_need_import (given) ? input : given, allowed, error);
  g_autoptr (GstCaps) output = result ? glfx_caps_nearest (result, allowed) : NULL;
  g_autoptr (GstCaps) supported = output ? find_supported (self, output) : NULL;
  g_autoptr (GstCaps) written = supported ? glfx_caps_working (output, supported) : NULL;

  if (!written)
    return FALSE;
  self->host.source_format = get_source_format (given);
  self->host.wants_system_memory = !glfx_caps_are_gl (output);
  GLFX_LOG ("caps", self, "gives %" GST_PTR_FORMAT ", the nearest to its input of %" GST_PTR_FORMAT,
      output, allowed);
  glfx_adapter_set_route (GLFX_ADAPTER (self->download), written, output);
  gst_base_transform_reconfigure_src (GST_BASE_TRANSFORM (self->group));
  return TRUE;
}

/* Routes the `input` of the adapter behind `ghost`, and for the main video the output too. */
static gboolean
route (GlfxBin *self, GstPad *ghost, GstCaps *input)
{
  g_autoptr (GstCaps) supported = find_supported (self, input);
  g_autoptr (GstCaps) read = supported ? glfx_caps_working (input, supported) : NULL;
  g_autoptr (GError) error = NULL;
  const gboolean good = read && (ghost != self->sink || route_output (self, input, &error));

  if (good)
    glfx_adapter_set_route (GLFX_ADAPTER (glfx_routing_get_adapter (ghost)), input, read);
  else if (error)
    glfx_post (GST_ELEMENT (self), GST_MESSAGE_ERROR, error);
  return good;
}

/* If no new route can be found the old one stays. */
static gboolean
reroute (GstObject *bin)
{
  GlfxBin *self = GLFX_BIN (bin);
  g_autoptr (GstCaps) input = gst_pad_get_current_caps (
      GST_BASE_TRANSFORM_SINK_PAD (glfx_routing_get_adapter (self->sink)));

  return input && route_output (self, input, NULL);
}

static GstCaps *
possible_caps (GlfxBin *self, GstPad *pad)
{
  g_autoptr (GstCaps) supported =
      gst_pad_get_pad_template_caps (GST_BASE_TRANSFORM_SINK_PAD (self->group));

  if (pad != self->sink && pad != self->src)
    return glfx_caps_for_layer (supported);

  g_autoptr (GstCaps) peer =
      gst_pad_peer_query_caps (pad == self->sink ? self->src : self->sink, NULL);
  g_autoptr (GstCaps) sizes = glfx_reframe_widen (GLFX_FILTER (self->group), peer);
  return glfx_caps_widen (sizes, supported);
}

static gboolean
asks_for_caps (GstQuery *query)
{
  return GST_QUERY_TYPE (query) == GST_QUERY_CAPS ||
      GST_QUERY_TYPE (query) == GST_QUERY_ACCEPT_CAPS;
}

static void
answer_with (GstQuery *query, GstCaps *caps)
{
  GstCaps *given;

  if (GST_QUERY_TYPE (query) == GST_QUERY_ACCEPT_CAPS) {
    gst_query_parse_accept_caps (query, &given);
    gst_query_set_accept_caps_result (query, gst_caps_can_intersect (given, caps));
    return;
  }
  gst_query_parse_caps (query, &given);

  g_autoptr (GstCaps) result =
      given ? gst_caps_intersect_full (given, caps, GST_CAPS_INTERSECT_FIRST) : gst_caps_ref (caps);
  gst_query_set_caps_result (query, result);
}

static gboolean
handle_query (GstPad *pad, GstObject *parent, GstQuery *query)
{
  GlfxBin *self = get_bin (pad);

  if (!asks_for_caps (query))
    return gst_pad_query_default (pad, parent, query);

  g_autoptr (GstCaps) caps = possible_caps (self, pad);
  if (GST_PAD_IS_SINK (pad)) {
    g_autoptr (GstGLContext) context = glfx_filter_find_context (GLFX_FILTER (self->group));
    g_autoptr (GstCaps) uploaded = glfx_caps_only_gl (caps);

    gst_caps_append (caps, glfx_caps_importable (uploaded, context));
  }
  answer_with (query, caps);
  return TRUE;
}

/* While a glupload stands in front of the adapter, the adapter's pad answers caps queries and
 * routes caps as the bin's own pad would. */
static GstPadProbeReturn
on_import (GstPad *pad, GstPadProbeInfo *info, gpointer ghost)
{
  GlfxBin *self = get_bin (ghost);

  if (!glfx_importer_find (ghost, glfx_routing_get_adapter (ghost)))
    return GST_PAD_PROBE_REMOVE;
  if (GST_IS_QUERY (info->data) && asks_for_caps (info->data)) {
    g_autoptr (GstCaps) possible = possible_caps (self, ghost);
    g_autoptr (GstCaps) uploaded = glfx_caps_only_gl (possible);
    g_autoptr (GstCaps) preferred = glfx_caps_put_yuv_first (uploaded);

    answer_with (info->data, preferred);
    return GST_PAD_PROBE_HANDLED;
  }
  if (GST_IS_EVENT (info->data) && GST_EVENT_TYPE (info->data) == GST_EVENT_CAPS) {
    GstCaps *caps;

    gst_event_parse_caps (info->data, &caps);
    if (!route (self, ghost, caps))
      return GST_PAD_PROBE_DROP;
  }
  return GST_PAD_PROBE_OK;
}

static gboolean
start_importing (GstPad *ghost)
{
  GstElement *adapter = glfx_routing_get_adapter (ghost);

  if (glfx_importer_find (ghost, adapter))
    return TRUE;

  if (!glfx_importer_insert (ghost, adapter)) {
    GST_ELEMENT_ERROR (
        adapter, CORE, MISSING_PLUGIN, ("This kind of memory needs the element glupload."), (NULL));
    return FALSE;
  }
  gst_pad_add_probe (GST_BASE_TRANSFORM_SINK_PAD (adapter),
      GST_PAD_PROBE_TYPE_PUSH | GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM |
          GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM,
      on_import, ghost, NULL);
  return TRUE;
}

/* A software renderer has to map the memory in any case, and is quicker from system memory. */
static GstPadProbeReturn
import_if_dmabuf (GstPad *ghost, GstPadProbeInfo *info, gpointer data)
{
  GlfxBin *self = data;

  if (glfx_buffer_is_dmabuf (info->data) &&
      !glfx_importer_find (ghost, glfx_routing_get_adapter (ghost))) {
    g_autoptr (GstGLContext) context = glfx_filter_find_context (GLFX_FILTER (self->group));
    g_autoptr (GstCaps) caps = gst_pad_get_current_caps (ghost);
    g_autoptr (GstCaps) uploadable = gst_gl_upload_get_input_template_caps ();

    if (context && !glfx_abilities_favour_cpu (glfx_abilities_of (context)) &&
        gst_caps_can_intersect (caps, uploadable))
      start_importing (ghost);
  }
  return GST_PAD_PROBE_OK;
}

static gboolean
take_caps (GlfxBin *self, GstPad *ghost, GstCaps *caps)
{
  g_object_set_data_full (
      G_OBJECT (ghost), GIVEN_KEY, gst_caps_ref (caps), (GDestroyNotify) gst_caps_unref);
  if (glfx_caps_need_import (caps))
    return start_importing (ghost);
  glfx_importer_remove (ghost, glfx_routing_get_adapter (ghost));
  return route (self, ghost, caps);
}

static gboolean
sink_event (GstPad *pad, GstObject *parent, GstEvent *event)
{
  GstCaps *caps;

  if (GST_EVENT_TYPE (event) == GST_EVENT_CAPS) {
    gst_event_parse_caps (event, &caps);
    if (!take_caps (get_bin (pad), pad, caps)) {
      gst_event_unref (event);
      return FALSE;
    }
  }
  return gst_pad_event_default (pad, parent, event);
}

/* A reconfigure event bypasses the inner elements, so that their routes change only between two
 * frames. It has flagged the bin's source pad, which reroute_if_asked() checks. */
static gboolean
src_event (GstPad *pad, GstObject *parent, GstEvent *event)
{
  if (GST_EVENT_TYPE (event) == GST_EVENT_RECONFIGURE)
    return gst_pad_push_event (get_bin (pad)->sink, event);
  return gst_pad_event_default (pad, parent, event);
}

static GstPadProbeReturn
reroute_if_asked (GstPad *sink, GstPadProbeInfo *info, gpointer bin)
{
  if (gst_pad_needs_reconfigure (GLFX_BIN (bin)->src))
    reroute (bin);
  return GST_PAD_PROBE_OK;
}

void
glfx_routing_attach (GlfxBin *self, GstPad *ghost, GstElement *adapter)
{
  g_object_set_data (G_OBJECT (ghost), ADAPTER_KEY, adapter);
  g_object_set_data (G_OBJECT (ghost), BIN_KEY, self);
  if (GST_PAD_IS_SINK (ghost))
    gst_pad_add_probe (ghost, GST_PAD_PROBE_TYPE_BUFFER, import_if_dmabuf, self, NULL);
  gst_pad_set_query_function (ghost, handle_query);
  gst_pad_set_event_function (ghost, GST_PAD_IS_SINK (ghost) ? sink_event : src_event);
}

void
glfx_routing_follow_output (GlfxBin *self)
{
  self->host.reroute = reroute;
  gst_pad_add_probe (self->sink, GST_PAD_PROBE_TYPE_BUFFER, reroute_if_asked, self, NULL);
}
