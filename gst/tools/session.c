#include "session.h"

#include "pipeline.h"

static void
dispose_of (gpointer element)
{
  gst_element_set_state (element, GST_STATE_NULL);
  gst_object_unref (element);
}

void
session_clear (Session *session)
{
  g_clear_pointer (&session->analysers, g_hash_table_unref);
  g_clear_pointer (&session->gl, gst_context_unref);
  g_clear_pointer (&session->display, gst_context_unref);
  g_free (session->renderer);
}

void
session_lend_gl (const Session *session, GstElement *pipeline)
{
  if (session->display)
    gst_element_set_context (pipeline, session->display);
}

GstElement *
session_append_analyser (
    Session *session, GstBin *pipeline, GstPad **tail, const gchar *factory, GError **error)
{
  if (!session->analysers)
    session->analysers = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, dispose_of);

  GstElement *element = g_hash_table_lookup (session->analysers, factory);
  if (element)
    return pipeline_add (pipeline, tail, element, error);
  element = pipeline_append (pipeline, tail, factory, error);
  if (element)
    g_hash_table_insert (session->analysers, (gpointer) factory, gst_object_ref (element));
  return element;
}

static void
take_back (gpointer factory, gpointer element, gpointer pipeline)
{
  if (GST_OBJECT_PARENT (element))
    gst_bin_remove (pipeline, element);
}

/* A display finds the GL context again for as long as someone holds that. */
static void
keep_gl (Session *session, GstElement *pipeline, GstElement *effects)
{
  g_autoptr (GstQuery) query = gst_query_new_context ("gst.gl.local_context");
  GstContext *gl = NULL;

  g_object_get (effects, "renderer", &session->renderer, NULL);
  if (!session->renderer || !gst_pad_query (effects->srcpads->data, query))
    return;
  gst_query_parse_context (query, &gl);
  session->gl = gst_context_ref (gl);
  session->display = gst_element_get_context (pipeline, "gst.gl.GLDisplay");
}

void
session_stop (Session *session, GstElement *pipeline, GstElement *effects)
{
  if (effects && !session->renderer)
    keep_gl (session, pipeline, effects);
  gst_element_set_state (pipeline, GST_STATE_READY);
  if (session->analysers)
    g_hash_table_foreach (session->analysers, take_back, pipeline);
  gst_element_set_state (pipeline, GST_STATE_NULL);
}
