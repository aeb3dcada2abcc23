/* Reads JSON whose structure cannot be trusted. Any node may be NULL, or of another kind than
 * expected. */
#pragma once

#include <json-glib/json-glib.h>

#include "shader/assemble/source.h"

/* Parses @length bytes at @start, which lies in the text of @source. */
JsonNode *glfx_json_parse (
    const GlfxSource *source, const gchar *start, gsize length, GError **error);

/* The member's name may be in any letter case. */
JsonNode *glfx_json_get (JsonNode *object, const gchar *name);
guint glfx_json_count (JsonNode *list);
/* The element of an array or the member of an object. @name, unless NULL, is set to a member's. */
JsonNode *glfx_json_nth (JsonNode *list, guint index, const gchar **name);

/* A member that is a string, or NULL. */
const gchar *glfx_json_get_string (JsonNode *object, const gchar *name);
/* A member as text: a string as it is, and anything else as JSON. NULL if there is none. */
gchar *glfx_json_get_text (JsonNode *object, const gchar *name);
gboolean glfx_json_is_true (JsonNode *object, const gchar *name);
