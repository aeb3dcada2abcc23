/* Works back from what is wanted of a picture to the part of the element's input that it reads. */
#pragma once

#include "render/graph.h"

/* Returns the bounding box of what is read of the video in @space, in order to draw @area of
 * @picture and the canvas's side outputs. */
GlfxRect glfx_find_needed_input (GlfxPicture *picture, GlfxRect area, const GlfxSpace *space);
