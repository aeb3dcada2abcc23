#include "chain/names.h"

enum {
  MAX_LENGTH = 64
};

gchar *
glfx_name_respell (const gchar *name)
{
  GString *text = g_string_new (name);

  g_string_replace (text, "_", "-", 0);
  g_string_replace (text, "color", "colour", 0);
  g_string_replace (text, "center", "centre", 0);
  return g_string_free (text, FALSE);
}

/* Levenshtein's distance, in any letter case. */
static gsize
count_edits (const gchar *from, const gchar *to)
{
  const gsize length = strnlen (from, MAX_LENGTH);
  gsize row[MAX_LENGTH + 1];

  for (gsize i = 0; i <= length; i++)
    row[i] = i;
  for (; *to; to++) {
    gsize diagonal = row[0]++;

    for (gsize i = 1; i <= length; i++) {
      const gsize replaced = diagonal + (g_ascii_tolower (from[i - 1]) != *to);

      diagonal = row[i];
      row[i] = MIN (replaced, MIN (row[i], row[i - 1]) + 1);
    }
  }
  return row[length];
}

gchar *
glfx_name_suggest (const gchar *name, const GPtrArray *known)
{
  gsize least = strnlen (name, MAX_LENGTH) / 2 + 1;
  const gchar *nearest = NULL;

  for (guint i = 0; i < known->len; i++) {
    const gsize edits = count_edits (name, known->pdata[i]);

    if (edits < least) {
      least = edits;
      nearest = known->pdata[i];
    }
  }
  return nearest ? g_strdup_printf (" (did you mean \"%s\"?)", nearest) : g_strdup ("");
}
