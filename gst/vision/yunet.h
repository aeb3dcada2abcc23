/* The network YuNet, which knows faces of about 10 to 300 pixels that tilt by up to 30 degrees. */
#pragma once

#include "vision/model.h"
#include "vision/sighting.h"

/* The sides of its input are multiples of this. */
#define GLFX_YUNET_ALIGNMENT 32

/* Returns a GlfxSighting for each face from @least_confidence on. Its box holds the whole head. */
GArray *glfx_yunet_search (GlfxNetwork *network, GlfxPixels *pixels, const GlfxView *view,
    gdouble least_confidence, GError **error);

extern const GlfxModelInfo glfx_yunet_model;
