#include "element/marked.h"

#include "inputs/analysers.h"
#include "inputs/boxfile.h"

static void
add_number (GString *list, const gchar *separator, gdouble number, const gchar *unit)
{
  gchar text[G_ASCII_DTOSTR_BUF_SIZE];

  g_string_append_printf (list, "%s%s%s", list->len > 0 ? separator : "",
      g_ascii_formatd (text, sizeof text, "%.10g", number), unit);
}

static void
mark_rows (GstElement *follower, const GArray *rows)
{
  g_autoptr (GString) boxes = g_string_new (NULL), times = g_string_new (NULL);

  for (guint i = 0; i < rows->len; i++) {
    const GlfxTimedBox *row = &g_array_index (rows, GlfxTimedBox, i);

    add_number (times, ";", row->start, "");
    for (gsize n = 0; n < G_N_ELEMENTS (row->box); n++)
      add_number (
          boxes, n > 0 ? "," : ";", row->box[n].number, row->box[n].is_percentage ? "%" : "");
  }
  g_object_set (follower, "box", boxes->str, "at", times->str, NULL);
}

gboolean
glfx_marked_follow (GstElement *effect, GPtrArray *analysers, GError **error)
{
  g_autofree gchar *path = NULL, *roi = NULL;

  g_object_get (effect, "box-file", &path, "roi", &roi, NULL);

  g_autoptr (GArray) rows = path ? glfx_box_file_read_followed (path) : NULL;
  if (!rows || rows->len == 0)
    return TRUE;

  GstElement *follower = glfx_analyser_new (GLFX_FOLLOWED, error);
  if (!follower)
    return FALSE;

  /* Each effect must get only the boxes of its own file. */
  g_autofree gchar *label = analysers->len > 0
      ? g_strdup_printf (GLFX_MARKED_LABEL "-%u", analysers->len + 1)
      : g_strdup (GLFX_MARKED_LABEL);
  g_autofree gchar *labels = g_strjoin (",", label, roi, NULL);
  mark_rows (follower, rows);
  g_object_set (follower, "label", label, NULL);
  g_object_set (effect, "roi", labels, NULL);
  g_ptr_array_add (analysers, follower);
  return TRUE;
}
