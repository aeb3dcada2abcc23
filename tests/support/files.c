#include "files.h"

#include <gdk-pixbuf/gdk-pixbuf.h>
#include <glib/gstdio.h>
#include <gst/check/gstcheck.h>

static gchar *folder;

void
temp_folder_create (void)
{
  folder = g_dir_make_tmp ("glfx-test-XXXXXX", NULL);
  g_assert_nonnull (folder);
}

static const gchar *
path_in (const gchar *parent, const gchar *name)
{
  g_autofree gchar *path = g_build_filename (parent, name, NULL);

  return g_intern_string (path);
}

static void
remove_tree (const gchar *path)
{
  if (g_remove (path) == 0)
    return;

  g_autoptr (GDir) entries = g_dir_open (path, 0, NULL);

  for (const gchar *name; entries && (name = g_dir_read_name (entries));)
    remove_tree (path_in (path, name));
  g_rmdir (path);
}

void
temp_folder_remove (void)
{
  remove_tree (folder);
  g_clear_pointer (&folder, g_free);
}

const gchar *
source_path (const gchar *name)
{
  return path_in (g_getenv ("GLFX_SOURCE_DIR"), name);
}

const gchar *
temp_path (const gchar *name)
{
  return path_in (folder, name);
}

static const gchar *
temp_bytes (const gchar *name, const gchar *bytes, gssize size)
{
  g_assert_true (g_file_set_contents_full (
      temp_path (name), bytes, size, G_FILE_SET_CONTENTS_CONSISTENT, 0644, NULL));
  return temp_path (name);
}

const gchar *
temp_text (const gchar *name, const gchar *text)
{
  return temp_bytes (name, text, -1);
}

static GdkPixbuf *
pixbuf_of (const Picture *picture, gboolean has_alpha)
{
  GdkPixbuf *pixbuf =
      gdk_pixbuf_new (GDK_COLORSPACE_RGB, has_alpha, 8, picture->width, picture->height);
  gint channels = gdk_pixbuf_get_n_channels (pixbuf), stride = gdk_pixbuf_get_rowstride (pixbuf);
  guint8 *bytes = gdk_pixbuf_get_pixels (pixbuf);

  FOR_EACH_PIXEL (picture, x, y) {
    Pixel codes = pixel_round (*picture_at (picture, x, y)) * 255 + 0.5f;

    for (gint c = 0; c < channels; c++)
      bytes[y * stride + x * channels + c] = codes[c];
  }
  return pixbuf;
}

const gchar *
temp_png (const gchar *name, const Picture *picture)
{
  g_autoptr (GdkPixbuf) pixbuf = pixbuf_of (picture, TRUE);

  g_assert_true (gdk_pixbuf_save (pixbuf, temp_path (name), "png", NULL, NULL));
  return temp_path (name);
}

const gchar *
temp_jpeg (const gchar *name, const Picture *picture, guint8 orientation)
{
  /* An APP1 segment that holds a big-endian TIFF directory with the one tag 0x0112. */
  const guint8 exif[] = { 0xff, 0xe1, 0, 34, 'E', 'x', 'i', 'f', 0, 0, 'M', 'M', 0, 42, 0, 0, 0, 8,
    0, 1, 0x01, 0x12, 0, 3, 0, 0, 0, 1, 0, orientation, 0, 0, 0, 0, 0, 0 };
  g_autoptr (GdkPixbuf) pixbuf = pixbuf_of (picture, FALSE);
  g_autofree gchar *plain = NULL;
  gsize size;

  g_assert_true (
      gdk_pixbuf_save_to_buffer (pixbuf, &plain, &size, "jpeg", NULL, "quality", "100", NULL));

  g_autoptr (GString) tagged = g_string_new_len (plain, size);
  g_string_insert_len (tagged, 2, (const gchar *) exif, sizeof exif);
  return temp_bytes (name, tagged->str, tagged->len);
}

void
run_program (const gchar *const *command)
{
  g_autoptr (GError) error = NULL;
  gint status;

  if (g_spawn_sync (folder, (gchar **) command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL,
          &status, &error))
    g_spawn_check_wait_status (status, &error);
  fail_if (error, "%s: %s", command[0], error ? error->message : "");
}
