#include "inputs/imagefile.h"

#include <gdk-pixbuf/gdk-pixbuf.h>

#include "inputs/exif.h"
#include "inputs/profile.h"

/* Up to this fraction of the pixels may be translucent by accident; see `has_real_alpha`. */
#define MAX_STRAY_FRACTION 0.001

enum {
  MAX_MEGAPIXELS = 64,
  CHUNK_BYTES = 1 << 16,
};

typedef struct {
  GError *too_large;
  gint rows;
} Progress;

/* Looks at the size as soon as the header is in, before a huge picture is allocated. */
static void
check_size (GdkPixbufLoader *loader, gint width, gint height, Progress *progress)
{
  g_clear_error (&progress->too_large);
  if ((gint64) width * height <= MAX_MEGAPIXELS << 20)
    return;
  g_set_error (&progress->too_large, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NO_SPACE_LEFT,
      "%dx%d is beyond the limit of %d megapixels", width, height, MAX_MEGAPIXELS);

  gdk_pixbuf_loader_set_size (loader, 0, 0);
}

static void
note_rows (GdkPixbufLoader *loader, gint x, gint y, gint width, gint height, Progress *progress)
{
  progress->rows = MAX (progress->rows, y + height);
}

/* Feeds the file in chunks, so that a huge image is refused as soon as its header is read. */
static gboolean
feed (GdkPixbufLoader *loader, const gchar *path, const Progress *progress, GError **error)
{
  /* Opening a pipe would hang. */
  if (g_file_test (path, G_FILE_TEST_EXISTS) && !g_file_test (path, G_FILE_TEST_IS_REGULAR)) {
    g_set_error_literal (error, G_FILE_ERROR, G_FILE_ERROR_INVAL, "it is not a file");
    return FALSE;
  }

  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GInputStream) stream = G_INPUT_STREAM (g_file_read (file, NULL, error));

  while (stream && !progress->too_large) {
    g_autoptr (GBytes) chunk = g_input_stream_read_bytes (stream, CHUNK_BYTES, NULL, error);

    if (chunk && g_bytes_get_size (chunk) == 0)
      return TRUE;
    if (!chunk || !gdk_pixbuf_loader_write_bytes (loader, chunk, error))
      break;
  }
  return FALSE;
}

static GdkPixbuf *
decode (const gchar *path, GError **error)
{
  g_autoptr (GdkPixbufLoader) loader = gdk_pixbuf_loader_new ();
  Progress progress = { NULL };

  g_signal_connect (loader, "size-prepared", G_CALLBACK (check_size), &progress);
  g_signal_connect (loader, "area-updated", G_CALLBACK (note_rows), &progress);
  const gboolean written = feed (loader, path, &progress, error);
  /* Closing the loader fills in the rest of a file that was cut short, so the rows are counted
   * first. */
  const GdkPixbuf *begun = gdk_pixbuf_loader_get_pixbuf (loader);
  const gboolean cut_short = begun && progress.rows < gdk_pixbuf_get_height (begun);
  const gboolean closed = gdk_pixbuf_loader_close (loader, written ? error : NULL);

  if (progress.too_large) {
    g_clear_error (error);
    g_propagate_error (error, progress.too_large);
    return NULL;
  }
  if (!written || !closed)
    return NULL;

  GdkPixbuf *pixbuf = gdk_pixbuf_loader_get_pixbuf (loader);
  if (!pixbuf || cut_short) {
    g_set_error_literal (error, G_FILE_ERROR, G_FILE_ERROR_INVAL, "it is cut short");
    return NULL;
  }
  return g_object_ref (pixbuf);
}

gboolean
glfx_image_file_read (GlfxImageFile *file, const gchar *path, GError **error)
{
  g_autoptr (GError) cause = NULL;
  /* Only the decoder's own pixbuf has its options, and not a copy that has been turned. */
  g_autoptr (GdkPixbuf) decoded = decode (path, &cause);
  g_autoptr (GdkPixbuf) pixbuf = decoded ? glfx_exif_turn_upright (decoded, path) : NULL;

  *file = (GlfxImageFile){ 0 };
  if (pixbuf) {
    file->width = gdk_pixbuf_get_width (pixbuf);
    file->height = gdk_pixbuf_get_height (pixbuf);
    file->pixels = g_try_malloc0_n (file->height, (gsize) file->width * 4);
  }
  if (!file->pixels) {
    g_set_error (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_READ,
        "Cannot read the image \"%s\": %s%s", path, cause ? cause->message : "out of memory",
        g_error_matches (cause, GDK_PIXBUF_ERROR, GDK_PIXBUF_ERROR_UNKNOWN_TYPE)
            ? "; a video must be a layer, written as @NAME"
            : "");
    return FALSE;
  }

  const gint channels = gdk_pixbuf_get_n_channels (pixbuf);
  guint8 *to = file->pixels;
  gdouble n_translucent = 0;

  for (gint y = 0; y < file->height; y++) {
    const guint8 *from =
        gdk_pixbuf_read_pixels (pixbuf) + (gsize) y * gdk_pixbuf_get_rowstride (pixbuf);

    for (gint x = 0; x < file->width; x++, from += channels, to += 4) {
      memcpy (to, from, 3);
      to[3] = channels == 4 ? from[3] : 255;
      n_translucent += to[3] < 255;
      file->has_real_alpha |= to[3] == 0;
    }
  }
  file->has_alpha = n_translucent > 0;
  file->has_real_alpha |= n_translucent > MAX_STRAY_FRACTION * file->width * file->height;
  file->profile = g_strdup (gdk_pixbuf_get_option (decoded, "icc-profile"));
  /* Only the decoder that is built on libtiff sets this option, and it premultiplies. */
  if (gdk_pixbuf_get_option (decoded, "bits-per-sample"))
    glfx_unpremultiply (file->pixels, (gsize) file->width * file->height);
  return TRUE;
}

void
glfx_image_file_clear (GlfxImageFile *file)
{
  g_clear_pointer (&file->pixels, g_free);
  g_clear_pointer (&file->profile, g_free);
}

gboolean
glfx_image_file_convert (GlfxImageFile *file, const gchar *profile)
{
  if (g_strcmp0 (file->profile, profile) == 0)
    return FALSE;
  glfx_profile_convert (
      file->profile, profile, file->pixels, file->width, file->height, file->width * 4, 8);
  g_free (file->profile);
  file->profile = g_strdup (profile);
  return TRUE;
}

/* GstVideoConverter would be quicker, but at some ratios its weights do not add up to 1. */
guint8 *
glfx_image_file_scale (const GlfxImageFile *file, gint width, gint height)
{
  guint8 *scaled = g_malloc0_n (height, (gsize) width * 4);
  g_autoptr (GdkPixbuf) from = gdk_pixbuf_new_from_data (file->pixels, GDK_COLORSPACE_RGB, TRUE, 8,
      file->width, file->height, file->width * 4, NULL, NULL);
  g_autoptr (GdkPixbuf) to = gdk_pixbuf_new_from_data (
      scaled, GDK_COLORSPACE_RGB, TRUE, 8, width, height, width * 4, NULL, NULL);

  if (width == file->width && height == file->height)
    memcpy (scaled, file->pixels, (gsize) width * height * 4);
  else
    gdk_pixbuf_scale (from, to, 0, 0, width, height, 0, 0, (gdouble) width / file->width,
        (gdouble) height / file->height, GDK_INTERP_BILINEAR);
  for (guint8 *pixel = scaled; pixel < scaled + (gsize) width * height * 4; pixel += 4) {
    for (guint c = 0; c < 3; c++)
      pixel[c] = (pixel[c] * pixel[3] + 127) / 255;
  }
  return scaled;
}
