#include "lutfile.h"

#include <gdk-pixbuf/gdk-pixbuf.h>
#include <glib/gstdio.h>
#include <gst/gst.h>

#include "lutimage.h"

/* Over 120 bytes for each point of the largest .cube table. */
#define MAX_FILE_MIB 256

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
    return glfx_lut_image_read (path, name, width, height, error);
  if (!g_file_get_contents (path, &data, &size, error))
    return NULL;
  return glfx_cube_parse (data, size, name, error);
}
