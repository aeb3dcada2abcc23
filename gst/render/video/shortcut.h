/* Ways to a packed plane that take about one tap for each texel, from what is known of a picture.
 */
#pragma once

#include "render/video/video.h"

/* For the planes of @video, and a @picture that has been made from @source. */
gboolean glfx_shortcut_exists (
    const GlfxVideo *video, GlfxPicture *picture, const GlfxVideo *source);
/* The lanes of a plane in @area. If @wide, they are for glfx_plane_widen() alone. */
GlfxPicture *glfx_shortcut_take (
    const GlfxVideo *video, guint plane, GlfxPicture *picture, GlfxRect area, gboolean wide);
