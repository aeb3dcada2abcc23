/* One element upstream of an effect, and what it does to the boxes of the frames that pass it. */
#pragma once

#include <gst/gst.h>

typedef struct GlfxSuspect GlfxSuspect;

/* NULL if @element is known to keep boxes. @src_pad leads to the effect. */
GlfxSuspect *glfx_suspect_new (GstElement *element, GstPad *src_pad);
void glfx_suspect_free (GlfxSuspect *suspect);

/* Watches the frames that pass @pad. Giving a pad a second time does nothing. */
void glfx_suspect_watch_pad (GlfxSuspect *suspect, GstPad *pad);

/* Fails, naming the element, if it has lost boxes that @roi matches. */
gboolean glfx_suspect_check (GlfxSuspect *suspect, const gchar *roi, GError **error);

/* Whether the frame at this running time had passed it before the watch began. */
gboolean glfx_suspect_has_missed (GlfxSuspect *suspect, GstClockTime time);
