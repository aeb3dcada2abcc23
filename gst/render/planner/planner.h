/* Once the effects have built their graph, this decides what runs where, on which planes and in
 * which rectangle, and has it run. */
#pragma once

#include "render/video/video.h"

/* Writes @picture as a frame of @info, and returns the buffer that then holds it. That is @spare,
 * or the buffer of @source if that is open for writing too and only a small part changes. Frees all
 * pictures since @mark that it does not need. */
GstBuffer *glfx_planner_write (GlfxPicture *picture, guint mark, GlfxVideo *source,
    const GstVideoInfo *info, GstBuffer *spare);
