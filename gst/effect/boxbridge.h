/* Older versions of glupload and glcolorconvert drop the boxes that a detector has attached, and an
 * effect after them would leave every face showing. */
#pragma once

#include <gst/gst.h>

/* Makes those of them that lie upstream of @sink_pad keep the boxes, from now on. */
void glfx_bridge_boxes (GstPad *sink_pad);
