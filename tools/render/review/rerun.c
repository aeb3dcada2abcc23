#include "review/rerun.h"

/* A property with its value, a symbol, or a name. The bin has already checked the grammar. */
#define TOKEN                                                               \
  "([^][\\s!|=]+)\\s*=\\s*"                                                 \
  "(\"(?:\\\\.|[^\"])*\"|'(?:\\\\.|[^'])*'|(?:[^][\\s!|]|\\[[^]\\s!|]*])*)" \
  "|[][!|]|[^][\\s!|=]+"
#define FINDER "^(glfx)?(bodies|faces|follow|text)$"

typedef struct {
  /* Its tokens, of which `roi` is a JSON array of labels, and all others are strings. */
  JsonArray *words;
  guint n_rois;
  /* The member is a single effect that is not animated, and has no other regions than those of
   * `roi`. */
  gboolean is_plain;
  gboolean is_round, is_redact;
} Member;

static gboolean
matches (const gchar *pattern, const gchar *text)
{
  return g_regex_match_simple (pattern, text, G_REGEX_RAW, 0);
}

static JsonArray *
split_labels (const gchar *value)
{
  g_autofree gchar *lower = g_ascii_strdown (value, -1);
  g_auto (GStrv) labels = g_strsplit_set (lower, ",\"'", -1);
  JsonArray *array = json_array_new ();

  for (gchar **label = labels; *label; label++)
    json_array_add_string_element (array, g_strstrip (*label));
  return array;
}

static void
add_word (Member *member, const GMatchInfo *match, const gchar *word)
{
  if (matches ("^roi\\s*=", word)) {
    g_autofree gchar *value = g_match_info_fetch (match, 2);

    json_array_add_array_element (member->words, split_labels (value));
    member->n_rois++;
  } else if (!matches ("^roi[-_]", word)) {
    json_array_add_string_element (member->words, word);
  }
  member->is_plain &= !matches ("^(\\[|\\||animate|box|mask|polygon|region[-_][xywh])", word);
  member->is_round |= matches ("^(style|region[-_]shape)\\s*=\\W*(oval|ellipse)", word);
  member->is_redact |= matches ("^(glfx)?redact$", word);
}

static void
end_member (JsonBuilder *json, Member *member)
{
  g_autoptr (JsonArray) words = member->words;

  if (json_array_get_length (words) > 0 &&
      !matches (FINDER, json_array_get_string_element (words, 0))) {
    g_autoptr (JsonObject) object = json_object_new ();

    json_object_set_array_member (object, "words", g_steal_pointer (&words));
    json_object_set_boolean_member (object, "isPlain", member->is_plain);
    json_object_set_boolean_member (object, "isRound", member->is_round);
    json_object_set_boolean_member (object, "isRedact", member->is_redact);
    json_builder_add_value (json, json_node_init_object (json_node_alloc (), object));
  }
  *member = (Member){ json_array_new (), member->n_rois, .is_plain = TRUE };
}

guint
rerun_add_effects (JsonBuilder *json, const gchar *effects)
{
  g_autoptr (GRegex) token = g_regex_new (TOKEN, G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  Member member = { json_array_new (), .is_plain = TRUE };
  gint depth = 0;

  json_builder_begin_array (json);
  for (g_regex_match (token, effects, 0, &match); g_match_info_matches (match);
       g_match_info_next (match, NULL)) {
    g_autofree gchar *word = g_match_info_fetch (match, 0);

    depth += g_str_equal (word, "[") - g_str_equal (word, "]");
    if (depth == 0 && g_str_equal (word, "!"))
      end_member (json, &member);
    else
      add_word (&member, match, word);
  }
  end_member (json, &member);
  json_builder_end_array (json);
  json_array_unref (member.words);
  return member.n_rois;
}
