/* What glfx-render needs to know of EFFECTS before it starts. */
#pragma once

#include <gst/gst.h>

typedef struct {
  gboolean faces, person, scales, tonemaps;
  /* Some effect depends on earlier frames. */
  gboolean remembers;
  /* Of the effects that want faces: the widest roi-margin, the first start and the last end. */
  gdouble margin, start, end;
} Needs;

/* Fails if the effects of the glfxbin @bin could change nothing here. */
gboolean effects_inspect (GstElement *bin, Needs *needs, GError **error);
