/* Makes the named effects of a group children of the bin around it. */
#pragma once

#include <gst/gst.h>

/* From now on the bin lists the group's named effects among its elements, and announces them as
 * they come and go. That is how GES and gst_bin_get_by_name() find them. */
void glfx_children_adopt (GstBin *bin, GstElement *group);
