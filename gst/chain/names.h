/* Helps with names that are not quite right. */
#pragma once

#include <glib.h>

/* @name with dashes for underscores, and with "colour" and "centre" spelt so. */
gchar *glfx_name_respell (const gchar *name);

/* Returns ' (did you mean "NEAREST"?)', or "" if none of the @known strings is near. */
gchar *glfx_name_suggest (const gchar *name, const GPtrArray *known);
