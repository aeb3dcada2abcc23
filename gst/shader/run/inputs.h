/* The values that a user's shader gets without asking. */
#pragma once

#include "chain/effect.h"
#include "shader/run/bindings.h"

typedef struct {
  /* Seconds since the last frame, or 0. */
  gdouble delta;
  /* Frames since the persistent targets were clear, or -1 if there are none. */
  gint64 age;
  guint pass;
  /* The size of the pass's target. */
  GlfxRect size;
} GlfxPassInputs;

void glfx_inputs_offer (
    GlfxBindings *bindings, const GlfxEffect *effect, const GlfxPassInputs *pass);
void glfx_inputs_offer_image (
    GlfxBindings *bindings, const gchar *sampler, const GlfxTexture *texture);
