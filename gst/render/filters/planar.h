/* A small Gaussian of a whole video, on a GPU. A blur is linear, so the planes can be blurred as
 * they are, four samples to a fragment, and nothing is decoded or encoded. */
#pragma once

#include "render/video/video.h"

/* Whether @picture is such a blur of @source, and can be written so to @target. */
gboolean glfx_planar_can_blur (
    const GlfxPicture *picture, const GlfxVideo *source, const GlfxVideo *target);
void glfx_planar_blur (
    const GlfxPicture *picture, const GlfxVideo *source, const GlfxVideo *target);
