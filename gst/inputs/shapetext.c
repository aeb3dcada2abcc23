#include "inputs/shapetext.h"

static GArray *
parse_lengths (const gchar *text)
{
  g_auto (GStrv) words = g_strsplit (text, ",", -1);
  g_autoptr (GArray) lengths = g_array_new (FALSE, FALSE, sizeof (GlfxLength));

  for (gchar **word = words; *word; word++) {
    GlfxLength length;

    if (!glfx_length_parse (*word, &length))
      return NULL;
    g_array_append_val (lengths, length);
  }
  return g_steal_pointer (&lengths);
}

static GPtrArray *
parse_shapes (
    const gchar *text, gboolean (*is_good) (const GArray *), const gchar *rule, GError **error)
{
  g_auto (GStrv) parts = g_strsplit (text, ";", GLFX_MAX_BOXES + 1);
  g_autoptr (GPtrArray) shapes = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);

  for (guint i = 0; parts[i]; i++) {
    /* The list may end with its separator. */
    if (!*g_strstrip (parts[i]) && i > 0 && !parts[i + 1])
      break;
    if (i == GLFX_MAX_BOXES) {
      g_set_error (error, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_SETTINGS,
          "That is beyond the limit of %d shapes", GLFX_MAX_BOXES);
      return NULL;
    }

    g_autoptr (GArray) lengths = parse_lengths (parts[i]);
    if (!lengths || !is_good (lengths)) {
      g_autofree gchar *quote = g_utf8_make_valid (parts[i], MIN (strlen (parts[i]), 60));

      g_set_error (error, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_SETTINGS,
          "%s, in pixels or with %%, and several are separated by ; (not \"%s\")", rule, quote);
      return NULL;
    }
    if (glfx_lengths_are_fractions ((gconstpointer) lengths->data, lengths->len)) {
      g_set_error (error, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_SETTINGS,
          "%.60s is at most one pixel: %s", parts[i], GLFX_FRACTIONS_ADVICE);
      return NULL;
    }
    g_ptr_array_add (shapes, g_steal_pointer (&lengths));
  }
  return g_steal_pointer (&shapes);
}

static gboolean
is_box (const GArray *lengths)
{
  return lengths->len == 4 && g_array_index (lengths, GlfxLength, 2).number > 0 &&
      g_array_index (lengths, GlfxLength, 3).number > 0;
}

gpointer
glfx_boxes_parse (const gchar *text, GError **error)
{
  return parse_shapes (text, is_box, "A box is X,Y,WIDTH,HEIGHT with a size above 0", error);
}

static gboolean
is_polygon (const GArray *lengths)
{
  return lengths->len % 2 == 0 && lengths->len >= 2 * 3 && lengths->len <= 2 * GLFX_MAX_POINTS;
}

gpointer
glfx_polygons_parse (const gchar *text, GError **error)
{
  return parse_shapes (text, is_polygon, "A polygon is X,Y,X,Y,... for 3 to 1024 points", error);
}
