/* One run: input and layers, through glfxbin, into the output. */
#pragma once

#include <gst/gst.h>

typedef struct {
  const gchar *output;
  const gchar *effects;
  gchar *box_file;        /* To save the faces in, or NULL. */
  GPtrArray *inputs;      /* Paths: the main input, then the layers. */
  GPtrArray *layer_names; /* Of inputs 1 and up. */
  GstClockTime duration;  /* Or GST_CLOCK_TIME_NONE. */
  gboolean overwrite;
  gboolean no_audio;
} Job;

gboolean render (const Job *job, GError **error);
