/* Takes EFFECTS apart, so that the page can put a box file in the place of each `roi`. */
#pragma once

#include <json-glib/json-glib.h>

/* Adds the members of the outermost chain, without the analysers that find boxes, as the array that
 * boxes.js describes. Returns the number of `roi` in them. */
guint rerun_add_effects (JsonBuilder *json, const gchar *effects);
