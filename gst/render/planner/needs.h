/* Works back from what is wanted of a picture to the part of the element's input that it reads. */
#pragma once

#include "render/graph.h"

/* A rectangle that holds all that @area of @picture, and the canvas's side_outputs, read of the
 * video in
 * @space. */
GlfxRect glfx_find_needed_input (GlfxPicture *picture, GlfxRect area, const GlfxSpace *space);
