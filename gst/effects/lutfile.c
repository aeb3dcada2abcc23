/* An image holds a 3D table in one of these layouts, and nothing in the file says which. In all of
 * them, red rises to the right.
 *
 *   Hald    The points run row by row through a square. A preview may stand beside that.
 *   Tiled   There is a square tile for each blue, and green rises down each tile.
 *   Strip   The same with all tiles in one row. In Unity's strips, green rises upward. */
#include "lutfile.h"

#include <gdk-pixbuf/gdk-pixbuf.h>
#include <glib/gstdio.h>
#include <gst/gst.h>
#include <math.h>

/* Over 120 bytes for each point of the largest .cube table. */
#define MAX_FILE_MIB 256
#define MAX_POINTS 256
#define MAX_HALD_WIDTH 8192
/* A strip is read upside down if that multiplies the contrast of its black and white by more than
 * this. */
#define CLEARLY_MORE 1.2

typedef struct {
  const GdkPixbuf *image;
  /* Points along each axis, or 0 if the image's size does not fit this layout. */
  gint size;
  /* The side of a Hald image's square in pixels, or 0 for tiles. */
  gint side;
  gboolean is_upside_down;
} Layout;

static Layout
as_hald (gint width, gint height)
{
  const gint side = MIN (width, height), level = lround (cbrt (side));
  const gboolean fits = level * level * level == side && level >= 2 &&
      level * level <= MAX_POINTS && MAX (width, height) <= MAX_HALD_WIDTH;

  return (Layout){ .size = fits ? level * level : 0, .side = side };
}

static Layout
as_tiles (gint width, gint height)
{
  const gint64 area = (gint64) width * height, size = lround (cbrt (area));
  const gboolean fits = size * size * size == area && size >= 2 && size <= MAX_POINTS &&
      width % size == 0 && height % size == 0;

  return (Layout){ .size = fits ? size : 0 };
}

static const guint8 *
get_point (const Layout *layout, gint red, gint green, gint blue)
{
  const gint size = layout->size, columns = gdk_pixbuf_get_width (layout->image) / size;
  const gint index = (blue * size + green) * size + red;
  const gsize x = layout->side ? index % layout->side : blue % columns * size + red;
  const gsize y = layout->side
      ? index / layout->side
      : blue / columns * size + (layout->is_upside_down ? size - 1 - green : green);

  return gdk_pixbuf_read_pixels (layout->image) + y * gdk_pixbuf_get_rowstride (layout->image) +
      x * gdk_pixbuf_get_n_channels (layout->image);
}

/* The sum of the squared steps between neighbouring points. A table that is read in the wrong
 * layout jumps wherever a row or a tile ends. Red is left out, as all layouts agree on it. */
static gdouble
measure_roughness (const Layout *layout)
{
  gdouble sum = 0;

  for (gint blue = 1; blue < layout->size; blue++) {
    for (gint green = 1; green < layout->size; green++) {
      for (gint red = 0; red < layout->size; red += MAX (layout->size / 8, 1)) {
        const guint8 *point = get_point (layout, red, green, blue),
                     *less_green = get_point (layout, red, green - 1, blue),
                     *less_blue = get_point (layout, red, green, blue - 1);

        for (gint c = 0; c < 3; c++)
          sum += pow (point[c] - less_green[c], 2) + pow (point[c] - less_blue[c], 2);
      }
    }
  }
  return sum;
}

/* The difference in luma between the table's white and black. A strip that is read the wrong way up
 * gives magenta and green for them, which differ less. */
static gdouble
measure_contrast (Layout layout, gboolean is_upside_down)
{
  const gint last = layout.size - 1;

  layout.is_upside_down = is_upside_down;

  const guint8 *black = get_point (&layout, 0, 0, 0),
               *white = get_point (&layout, last, last, last);
  return fabs (
      0.3 * (white[0] - black[0]) + 0.6 * (white[1] - black[1]) + 0.1 * (white[2] - black[2]));
}

static GlfxCube *
read_points (const Layout *layout)
{
  const gint size = layout->size;
  GlfxCube *cube = glfx_cube_new ();

  cube->lattice.size = size;
  for (gint i = 0; i < size * size * size; i++) {
    const guint8 *point = get_point (layout, i % size, i / size % size, i / size / size);

    g_array_append_vals (cube->lattice.values,
        (const gfloat[]){ point[0] / 255.F, point[1] / 255.F, point[2] / 255.F }, 3);
  }
  return cube;
}

static GlfxCube *
read_image (const gchar *path, const gchar *name, gint width, gint height, GError **error)
{
  Layout hald = as_hald (width, height), tiles = as_tiles (width, height);

  if (!hald.size && !tiles.size) {
    g_set_error (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_READ,
        "%s: this image is %dx%d. " GLFX_LUT_FORMATS
        ", such as 512x512 or 1024x32, up to the limit of %d points a side",
        name, width, height, MAX_POINTS);
    return NULL;
  }

  g_autoptr (GdkPixbuf) image = gdk_pixbuf_new_from_file (path, error);
  if (!image)
    return NULL;

  hald.image = tiles.image = image;
  tiles.is_upside_down = tiles.size > 0 && tiles.size == height &&
      measure_contrast (tiles, TRUE) > CLEARLY_MORE * measure_contrast (tiles, FALSE);

  /* An image that is not square and fits tiles is far likelier a strip than a Hald's preview. */
  const gboolean is_hald = !tiles.size ||
      (hald.size == tiles.size && measure_roughness (&hald) <= measure_roughness (&tiles));
  return read_points (is_hald ? &hald : &tiles);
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
    return read_image (path, name, width, height, error);
  if (!g_file_get_contents (path, &data, &size, error))
    return NULL;
  return glfx_cube_parse (data, size, name, error);
}
