#include "shader/formats/json.h"

/* JSON-GLib's parser recurses without a limit, so deep nesting would overflow the stack. */
#define MAX_DEPTH 64

static gboolean
is_too_deep (const gchar *text, gsize length)
{
  gboolean in_string = FALSE;
  gint depth = 0;

  for (gsize i = 0; i < length && depth <= MAX_DEPTH; i++) {
    if (in_string && text[i] == '\\')
      i++;
    else if (text[i] == '"')
      in_string = !in_string;
    else if (!in_string)
      depth =
          MAX (depth + (text[i] == '[' || text[i] == '{') - (text[i] == ']' || text[i] == '}'), 0);
  }
  return depth > MAX_DEPTH;
}

static void
note_line (JsonParser *parser, const GError *fault, guint *line)
{
  *line = json_parser_get_current_line (parser);
}

JsonNode *
glfx_json_parse (const GlfxSource *source, const gchar *start, gsize length, GError **error)
{
  g_autoptr (JsonParser) parser = json_parser_new ();
  g_autofree gchar *text = g_utf8_make_valid (start, length);
  g_autoptr (GError) cause = NULL;
  guint line = 1;

  g_signal_connect (parser, "error", G_CALLBACK (note_line), &line);
  if (!is_too_deep (start, length) && json_parser_load_from_data (parser, text, -1, &cause) &&
      json_parser_get_root (parser))
    return json_parser_steal_root (parser);

  for (const gchar *at = source->text; at < start; at++)
    line += *at == '\n';

  const gchar *reason = cause ? g_strrstr (cause->message, "error: ") : NULL;
  (void) glfx_shader_fail (error, "%s:%u: bad JSON: %s", source->name, line,
      reason      ? reason + strlen ("error: ")
          : cause ? cause->message
                  : "it is empty or nested too deeply");
  return NULL;
}

guint
glfx_json_count (JsonNode *list)
{
  if (list && JSON_NODE_HOLDS_OBJECT (list))
    return json_object_get_size (json_node_get_object (list));
  return list && JSON_NODE_HOLDS_ARRAY (list) ? json_array_get_length (json_node_get_array (list))
                                              : 0;
}

JsonNode *
glfx_json_nth (JsonNode *list, guint index, const gchar **name)
{
  if (index >= glfx_json_count (list))
    return NULL;
  if (JSON_NODE_HOLDS_ARRAY (list))
    return json_array_get_element (json_node_get_array (list), index);

  g_autoptr (GList) names = json_object_get_members (json_node_get_object (list));
  const gchar *found = g_list_nth_data (names, index);
  if (name)
    *name = found;
  return json_object_get_member (json_node_get_object (list), found);
}

JsonNode *
glfx_json_get (JsonNode *object, const gchar *name)
{
  JsonObjectIter iter;
  const gchar *key;
  JsonNode *member;

  if (!object || !JSON_NODE_HOLDS_OBJECT (object))
    return NULL;
  for (json_object_iter_init (&iter, json_node_get_object (object));
       json_object_iter_next (&iter, &key, &member);) {
    if (g_ascii_strcasecmp (key, name) == 0 && !JSON_NODE_HOLDS_NULL (member))
      return member;
  }
  return NULL;
}

const gchar *
glfx_json_get_string (JsonNode *object, const gchar *name)
{
  JsonNode *member = glfx_json_get (object, name);

  return member && json_node_get_value_type (member) == G_TYPE_STRING
      ? json_node_get_string (member)
      : NULL;
}

gchar *
glfx_json_get_text (JsonNode *object, const gchar *name)
{
  JsonNode *member = glfx_json_get (object, name);
  const gchar *string = glfx_json_get_string (object, name);

  return member && !string ? json_to_string (member, FALSE) : g_strdup (string);
}

gboolean
glfx_json_is_true (JsonNode *object, const gchar *name)
{
  g_autofree gchar *text = glfx_json_get_text (object, name);

  return text && (g_ascii_strcasecmp (text, "true") == 0 || g_ascii_strtod (text, NULL) > 0);
}
