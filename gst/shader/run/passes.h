/* Draws the passes of a user's shader. */
#pragma once

#include "shader/run/loader.h"

typedef struct {
  GlfxLoader loader;
  gdouble delta;
  /* Frames since the persistent targets were clear. */
  gint64 age;
} GlfxShaderState;

/* The effect's state is a GlfxShaderState, whose loader has a shader. */
GlfxPicture *glfx_passes_run (GlfxEffect *effect, GlfxPicture *input);
