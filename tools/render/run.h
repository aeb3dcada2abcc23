/* The pipeline of one job: its input and layers, into a glfxbin. */
#pragma once

#include "input/source.h"
#include "job.h"
#include "session.h"

/* Put this at the start of a tail to convert HDR or wide colours to BT.709. */
#define TONE_MAPPING "video/x-raw,format=A444_10LE ! glfxbin effects=tonemap warn-of-alpha=true ! "

typedef struct {
  const Job *job;
  Session *session;
  /* The main input, and then the layers. */
  Source *sources;
  /* The camera's chosen mode, or NULL if the input is a file. */
  GstCaps *mode;
  GstElement *pipeline, *effects;
} Run;

/* Opens the main input, which may be a camera if the run @is_live. Clear the run whether or not
 * this succeeds. */
gboolean run_open (Run *self, const Job *job, Session *session, gboolean is_live, GError **error);
/* @tail describes what comes after the effects. */
gboolean run_build (Run *self, const gchar *tail, GError **error);
/* Starts the pipeline for a sink that keeps to the clock. */
gboolean run_play_in_time (Run *self, GError **error);
/* Deals with the messages that come within @timeout, and starts a file again that has ended. */
gboolean run_poll_in_a_loop (Run *self, GstClockTime timeout, GError **error);
/* Fails if no frame has come from --start on. */
gboolean run_check_start (const Run *self, GError **error);
void run_clear (Run *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Run, run_clear)
