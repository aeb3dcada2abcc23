/* Many stock elements drop the boxes that a detector has attached, or move the picture from under
 * them, and an effect after one would leave every face showing. This watches the elements upstream
 * of an effect. It gives boxes back where the picture stayed in place, and reports the rest. */

#pragma once

#include <gst/gst.h>

typedef struct GlfxBoxWatch GlfxBoxWatch;

GlfxBoxWatch *glfx_box_watch_new (void);
void glfx_box_watch_free (GlfxBoxWatch *watch);

/* Watches what now lies upstream of @sink_pad, and nothing else. NULL watches nothing. It walks the
 * pipeline only if a link there has changed since the last call. */
void glfx_box_watch_update (GlfxBoxWatch *watch, GstPad *sink_pad);

/* Fails, naming the element, if boxes that @roi matches have been lost. */
gboolean glfx_box_watch_check (GlfxBoxWatch *watch, const gchar *roi, GError **error);

/* Whether the frame at this running time was already on its way when the watch began. */
gboolean glfx_box_watch_has_missed (GlfxBoxWatch *watch, GstClockTime time);
