#include "alpha.h"

#include "pipeline.h"

#define ALPHA_AS_LUMA                                                                           \
  "queue ! glfxbin effects=\"shader modifier='gl_FragColor = vec4 (gl_FragColor.aaa, 1.0);'\" " \
  "! video/x-raw,format=I420,colorimetry=1:4:0:0"

GstElement *
alpha_split (GstBin *pipeline, GstPad **video, const Coder *coder, GError **error)
{
  g_autofree gchar *launch = g_strdup_printf (ALPHA_AS_LUMA
      " ! %s %s ! appsink name=alpha sync=false async=false wait-on-eos=false",
      coder->element, coder->properties);
  GstElement *tee = pipeline_require (coder->element, error)
      ? pipeline_append (pipeline, video, "tee", error)
      : NULL;
  GstElement *branch = tee ? gst_parse_bin_from_description (launch, TRUE, error) : NULL;

  if (!branch)
    return NULL;
  gst_bin_add (pipeline, branch);
  gst_element_link (tee, branch);

  g_autoptr (GstPad) colour = gst_element_request_pad_simple (tee, "src_%u");
  g_autoptr (GstElement) sink = gst_bin_get_by_name (GST_BIN (branch), "alpha");
  *video = colour;
  return sink;
}

static GstPadProbeReturn
join (GstPad *pad, GstPadProbeInfo *info, gpointer sink)
{
  g_autoptr (GstSample) alpha = NULL;

  g_signal_emit_by_name (sink, "pull-sample", &alpha);
  if (!alpha)
    return GST_PAD_PROBE_DROP;
  info->data = mend_join_alpha (info->data, gst_buffer_ref (gst_sample_get_buffer (alpha)));
  return GST_PAD_PROBE_OK;
}

void
alpha_join (GstElement *sink, GstPad *pad)
{
  gst_pad_add_probe (pad, GST_PAD_PROBE_TYPE_BUFFER, join, sink, NULL);
}
