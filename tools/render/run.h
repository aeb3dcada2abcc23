/* The pipeline of one job: its input and layers, into a glfxbin. */
#pragma once

#include "input/source.h"
#include "job.h"
#include "session.h"

typedef struct {
  const Job *job;
  Session *session;
  /* The main input, and then the layers. */
  Source *sources;
  GstElement *pipeline, *effects;
} Run;

/* Opens the main input, unless it @is_camera. Clear the run whether or not this succeeds. */
gboolean run_open (Run *self, const Job *job, Session *session, gboolean is_camera, GError **error);
/* @tail describes what comes after the effects. */
gboolean run_build (Run *self, const gchar *tail, GError **error);
/* Fails if no frame has come from --start on. */
gboolean run_check_start (const Run *self, GError **error);
void run_clear (Run *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Run, run_clear)
