/* One run: input and layers, through glfxbin, into the output. */
#pragma once

#include "session.h"

typedef struct {
  const gchar *output; /* NULL for a preview. */
  const gchar *effects;
  const gchar *label;     /* Names it among several, or is NULL. */
  gchar *box_file;        /* To save the faces in, or NULL. */
  GPtrArray *inputs;      /* Paths: the main input, then the layers. */
  GPtrArray *layer_names; /* Of inputs 1 and up. */
  GstClockTime start;
  GstClockTime end; /* Or GST_CLOCK_TIME_NONE. */
  gboolean overwrite;
  gboolean no_audio;
  gboolean keeps_alpha;
} Job;

gboolean render (const Job *job, Session *session, GError **error);
