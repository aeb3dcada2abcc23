#include "lutfile.h"

#include <gdk-pixbuf/gdk-pixbuf.h>
#include <glib/gstdio.h>
#include <gst/gst.h>
#include <math.h>

/* Over 120 bytes for each point of the largest .cube table. */
#define MAX_FILE_MIB 256
#define MAX_HALD_LEVEL 16
#define MAX_HALD_WIDTH 8192

/* Its pixels, row by row, are the points. As in FFmpeg, a preview may stand beside their square. */
static GlfxCube *
read_hald (const gchar *path, const gchar *name, gint width, gint height, GError **error)
{
  const gint side = MIN (width, height), level = lround (cbrt (side));

  if (level * level * level != side || level < 2 || level > MAX_HALD_LEVEL ||
      MAX (width, height) > MAX_HALD_WIDTH) {
    g_set_error (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_READ,
        "%s: this image is %dx%d. " GLFX_LUT_FORMATS
        ", whose side is the cube of its level, such as 512, up to the limit of 4096",
        name, width, height);
    return NULL;
  }

  g_autoptr (GdkPixbuf) image = gdk_pixbuf_new_from_file (path, error);
  if (!image)
    return NULL;

  GlfxCube *cube = glfx_cube_new ();
  cube->lattice.size = level * level;
  for (gsize y = 0; y < (gsize) side; y++) {
    const guint8 *pixel = gdk_pixbuf_read_pixels (image) + y * gdk_pixbuf_get_rowstride (image);

    for (gint x = 0; x < side; x++, pixel += gdk_pixbuf_get_n_channels (image))
      g_array_append_vals (cube->lattice.values,
          (const gfloat[]){ pixel[0] / 255.F, pixel[1] / 255.F, pixel[2] / 255.F }, 3);
  }
  return cube;
}

GlfxCube *
glfx_lut_file_read (const gchar *path, GError **error)
{
  g_autofree gchar *name = g_filename_display_name (path);
  g_autofree gchar *data = NULL;
  gsize size;
  gint width, height;
  GStatBuf status;

  /* A pipe or a device might never end. */
  if (g_stat (path, &status) == 0 &&
      (!S_ISREG (status.st_mode) || status.st_size > MAX_FILE_MIB << 20)) {
    g_set_error (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_READ,
        "%s: a LUT must be a regular file within the limit of %d MiB", name, MAX_FILE_MIB);
    return NULL;
  }
  if (gdk_pixbuf_get_file_info (path, &width, &height))
    return read_hald (path, name, width, height, error);
  if (!g_file_get_contents (path, &data, &size, error))
    return NULL;
  return glfx_cube_parse (data, size, name, error);
}
