/* What the command line asks for. Times are in nanoseconds of IN. */
#pragma once

#include "inspect.h"

#define MAX_TIME (1000000000 * GST_SECOND)

typedef struct {
  gint64 from, to;
} Span;

typedef struct {
  const gchar *output; /* NULL for a preview. */
  const gchar *effects;
  Needs needs;
  const gchar *label;     /* Names it among several, or is NULL. */
  gchar *box_file;        /* To save the boxes in, or NULL. */
  struct Review *review;  /* The page that is to show them, or NULL. */
  GPtrArray *inputs;      /* Paths: the main input, then the layers. */
  GPtrArray *layer_names; /* Of inputs 1 and up. */
  gint64 start, end;      /* Without an end, that is MAX_TIME. */
  gint width, height;     /* Of a camera's mode, or 0 for its best. */
  GArray *mutes;          /* Of Span. */
  gchar *encoder, *crf, *bitrate;
  GStrv encoder_options; /* Each is KEY=VALUE. */
  gboolean sets_rate;    /* One of those does. */
  gboolean overwrite, no_audio, keeps_alpha, keeps_tags, is_lossless;
} Job;
