/* glfxgroup: an effect that is made of effects. */
#pragma once

#include "effects/group/layout.h"

GST_ELEMENT_REGISTER_DECLARE (glfxgroup);

/* Replaces the members from the next frame on. */
void glfx_group_take_layout (GlfxElement *group, GlfxLayout *layout);
