/* A modifier that reads only its own pixel runs as a snippet, and so shares a pass. */
#pragma once

#include "render/picture.h"
#include "shader/assemble/source.h"

typedef struct GlfxPointwise GlfxPointwise;

/* NULL if the @sources need a pass of their own. */
GlfxPointwise *glfx_pointwise_new (
    GstGLContext *context, GlfxSource *const sources[GLFX_N_SOURCES]);
void glfx_pointwise_free (GlfxPointwise *pointwise);

/* What the modifier makes of @straight, a picture in straight alpha. The caller sets the user's
 * uniforms. */
GlfxPicture *glfx_pointwise_apply (const GlfxPointwise *pointwise, GlfxPicture *straight);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GlfxPointwise, glfx_pointwise_free)
