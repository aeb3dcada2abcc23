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

/* The Damerau-Levenshtein distance, in which a swap of two neighbours is one edit. Letter case and
 * all past MAX_LENGTH are ignored. */
static gsize
count_edits (const gchar *from, const gchar *to)
{
  const gsize n_from = strnlen (from, MAX_LENGTH), n_to = strnlen (to, MAX_LENGTH);
  g_autofree gchar *lower = g_ascii_strdown (from, n_from);
  guint8 edits[MAX_LENGTH + 1][MAX_LENGTH + 1];

  for (gsize i = 0; i <= n_from; i++) {
    for (gsize j = 0; j <= n_to; j++) {
      edits[i][j] = i == 0 || j == 0 ? i + j
                                     : MIN (edits[i - 1][j - 1] + (lower[i - 1] != to[j - 1]),
                                           MIN (edits[i - 1][j], edits[i][j - 1]) + 1);
      if (i > 1 && j > 1 && lower[i - 1] == to[j - 2] && lower[i - 2] == to[j - 1])
        edits[i][j] = MIN (edits[i][j], edits[i - 2][j - 2] + 1);
    }
  }
  return edits[n_from][n_to];
}

/* A slip changes at most one letter in three. */
gchar *
glfx_name_suggest (const gchar *name, const GPtrArray *known)
{
  gsize least = strnlen (name, MAX_LENGTH) / 3 + 1;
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
