/* The bin negotiates for all its parts. It answers caps queries at its own pads, and when caps
 * arrive it works out the output and gives each adapter its route. */
#pragma once

#include "bin/bintype.h"

/* Takes over the queries and events of @ghost, whose target is a pad of @adapter. */
void glfx_routing_attach (GlfxBin *self, GstPad *ghost, GstElement *adapter);

/* The adapter behind @ghost. It is not a new reference. */
GstElement *glfx_routing_get_adapter (GstPad *ghost);

/* From now on, the output is chosen again when downstream or the effects ask for that. */
void glfx_routing_follow_output (GlfxBin *self);
