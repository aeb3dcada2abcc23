/* What glfx-render needs to know of EFFECTS before it starts. */
#pragma once

#include <gst/gst.h>

typedef enum {
  FACE,
  PERSON,
  N_LABELS,
} Label;

extern const gchar *const label_names[N_LABELS];

typedef struct {
  gboolean scales, tonemaps, redacts, has_roi;
  /* Whether an effect takes the boxes of each label by name, or with roi=*. */
  gboolean takes[N_LABELS], takes_all;
  /* Some effect depends on earlier frames. */
  gboolean remembers;
  /* Of the effects with `roi`: the widest roi-margin, the first start and the last end. */
  gdouble margin, start, end;
} Needs;

/* Fails if the effects of the glfxbin @bin could change nothing here. */
gboolean effects_inspect (GstElement *bin, Needs *needs, GError **error);

/* Appends copies of all texts in its effects that may name a file which they read. */
void effects_list_files (GstElement *bin, GPtrArray *paths);
