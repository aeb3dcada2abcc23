/* What glfx-render needs to know of EFFECTS before it starts. */
#pragma once

#include "session.h"

typedef enum {
  FACE,
  PERSON,
  N_LABELS,
} Label;

extern const gchar *const label_names[N_LABELS];

typedef struct {
  gboolean scales, tonemaps, has_roi;
  /* Some effect names a file, or has a shader. */
  gboolean reads;
  /* Some effect seems meant to hide something. */
  gboolean hides;
  /* Whether an effect takes the boxes of each label by name, or with roi=*. */
  gboolean takes[N_LABELS], takes_all;
  /* Some effect depends on earlier frames. */
  gboolean remembers;
  /* Of the effects with `roi`: the widest roi-margin, the first start and the last end. */
  gdouble margin, start, end;
  /* All texts in the effects that may name a file which they read. */
  GPtrArray *files;
} Needs;

/* Fails if @effects has a fault, or could change nothing. The caller frees `files` either way. */
gboolean effects_inspect (const gchar *effects, Needs *needs, Session *session, GError **error);
