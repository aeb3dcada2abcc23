#include "session.h"

void
session_clear (Session *session)
{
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

/* The next pipeline reuses the display's GL context, provided that a reference keeps it alive. */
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
  gst_element_set_state (pipeline, GST_STATE_NULL);
}
