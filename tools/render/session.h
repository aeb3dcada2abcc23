/* The GL display and context, which the files of a batch share so that GL starts only once. */
#pragma once

#include <gst/gst.h>

typedef struct {
  GstContext *display, *gl;
  /* The GL renderer's name, or NULL. */
  gchar *renderer;
  guint n_frames;
} Session;

void session_clear (Session *session);

/* Gives the kept display to a pipeline that has not started yet. */
void session_lend_gl (const Session *session, GstElement *pipeline);
/* Stops the pipeline, and keeps what the next can use. @effects is its glfxbin, or NULL. */
void session_stop (Session *session, GstElement *pipeline, GstElement *effects);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Session, session_clear)
