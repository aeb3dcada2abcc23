#include "review/thumbnails.h"

#include <gdk-pixbuf/gdk-pixbuf.h>

#include "report.h"

/* If the next thumbnail is further ahead than this, seeking is quicker than decoding up to it. */
#define MAX_WAIT (10 * GST_SECOND)

static gboolean
cut (Thumbnail *thumbnail, AVFrame *frame, GError **error)
{
  const GlfxRect whole = { .max = { frame->width, frame->height } };
  const GlfxGrid part = glfx_grid_cover (glfx_rect_intersect (thumbnail->box, whole), 1, 1);
  const gint *size = part.count;
  const gdouble scale = MIN (1, (gdouble) thumbnail->side / MAX (size[GLFX_X], size[GLFX_Y]));
  Filter filter = { g_strdup_printf ("crop=%d:%d:%.0f:%.0f:exact=1,scale=%.0f:%.0f,format=rgb24",
      size[GLFX_X], size[GLFX_Y], part.origin[GLFX_X], part.origin[GLFX_Y],
      MAX (scale * size[GLFX_X], 1), MAX (scale * size[GLFX_Y], 1)) };
  g_autoptr (AVFrame) rgb =
      filter_run (&filter, frame, error) ? g_queue_pop_head (&filter.frames) : NULL;
  g_autoptr (GdkPixbuf) pixbuf = rgb
      ? gdk_pixbuf_new_from_data (rgb->data[0], GDK_COLORSPACE_RGB, FALSE, 8, rgb->width,
            rgb->height, rgb->linesize[0], NULL, NULL)
      : NULL;
  g_autofree gchar *jpeg = NULL;
  gsize length;

  filter_clear (&filter);
  if (!pixbuf || !gdk_pixbuf_save_to_buffer (pixbuf, &jpeg, &length, "jpeg", error, NULL))
    return FALSE;

  g_autofree gchar *text = g_base64_encode ((const guchar *) jpeg, length);
  thumbnail->uri = g_strconcat ("data:image/jpeg;base64,", text, NULL);
  return TRUE;
}

static gint
compare_times (gconstpointer a, gconstpointer b)
{
  const Thumbnail *const *first = a, *const *second = b;

  return ((*first)->time > (*second)->time) - ((*first)->time < (*second)->time);
}

gboolean
thumbnails_cut (Source *source, GArray *wanted, GError **error)
{
  g_autoptr (GPtrArray) order = g_ptr_array_new ();
  g_autoptr (AVFrame) frame = NULL;

  for (guint i = 0; i < wanted->len; i++)
    g_ptr_array_add (order, &g_array_index (wanted, Thumbnail, i));
  g_ptr_array_sort (order, compare_times);
  for (guint i = 0; i < order->len; i++) {
    Thumbnail *thumbnail = order->pdata[i];

    if (!frame || thumbnail->time > frame->pts + MAX_WAIT)
      source_restart (source, thumbnail->time);
    while (!frame || frame->pts + GST_MSECOND / 2 < thumbnail->time) {
      g_clear_pointer (&frame, frame_free);
      if (!(frame = source_take (source, error)))
        return !*error && fail (error, "a frame could not be read again");
    }
    if (!cut (thumbnail, frame, error))
      return FALSE;
  }
  return TRUE;
}
