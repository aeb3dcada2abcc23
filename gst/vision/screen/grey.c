#include "vision/screen/grey.h"

/* A codec's noise changes a pixel by up to this many codes. */
#define NOISE 20

GlfxArea
glfx_area_grow (GlfxArea area, gint x, gint y)
{
  return (GlfxArea){ area.x - x, area.y - y, area.width + 2 * x, area.height + 2 * y };
}

GlfxArea
glfx_area_intersect (GlfxArea a, GlfxArea b)
{
  const gint x = MAX (a.x, b.x), y = MAX (a.y, b.y);
  const gint width = MIN (a.x + a.width, b.x + b.width) - x,
             height = MIN (a.y + a.height, b.y + b.height) - y;

  return width > 0 && height > 0 ? (GlfxArea){ x, y, width, height } : (GlfxArea){ 0 };
}

GlfxArea
glfx_area_unite (GlfxArea a, GlfxArea b)
{
  const gint x = MIN (a.x, b.x), y = MIN (a.y, b.y);

  if (a.width == 0 || b.width == 0)
    return a.width == 0 ? b : a;
  return (GlfxArea){ x, y, MAX (a.x + a.width, b.x + b.width) - x,
    MAX (a.y + a.height, b.y + b.height) - y };
}

gboolean
glfx_area_contains (GlfxArea outer, GlfxArea inner)
{
  return inner.x >= outer.x && inner.x + inner.width <= outer.x + outer.width &&
      inner.y >= outer.y && inner.y + inner.height <= outer.y + outer.height;
}

GlfxGrey
glfx_grey_new (gint width, gint height)
{
  return (GlfxGrey){ g_malloc0_n (height, width), width, height, width };
}

GlfxGrey
glfx_grey_copy (GlfxGrey grey)
{
  const GlfxGrey copy = glfx_grey_new (grey.width, grey.height);

  for (gint y = 0; copy.data && y < grey.height; y++)
    memcpy (glfx_grey_get_row (copy, y), glfx_grey_get_row (grey, y), grey.width);
  return copy;
}

void
glfx_grey_clear (GlfxGrey *grey)
{
  g_free (grey->data);
  *grey = (GlfxGrey){ NULL };
}

GlfxGrey
glfx_grey_crop (GlfxGrey grey, GlfxArea area)
{
  area = glfx_area_intersect (area, glfx_grey_get_area (grey));
  return (
      GlfxGrey){ glfx_grey_get_row (grey, area.y) + area.x, area.width, area.height, grey.stride };
}

/* Keeps in @columns the greatest difference so far in each column, and returns the greatest in this
 * row. */
static guint8
compare_row (const guint8 *a, const guint8 *b, guint8 *restrict columns, gint width)
{
  guint8 most = 0;

  for (gint x = 0; x < width; x++) {
    const guint8 high = MAX (a[x], b[x]), low = MIN (a[x], b[x]), difference = high - low;

    columns[x] = MAX (columns[x], difference);
    most = MAX (most, difference);
  }
  return most;
}

GlfxArea
glfx_grey_find_change (GlfxGrey a, GlfxGrey b, GlfxArea area)
{
  area = glfx_area_intersect (area, glfx_grey_get_area (a));

  g_autofree guint8 *columns = g_malloc0 (area.width + 1);
  GlfxArea rows = { 0 }, change = { 0 };

  for (gint y = area.y; y < area.y + area.height; y++) {
    if (compare_row (glfx_grey_get_row (a, y) + area.x, glfx_grey_get_row (b, y) + area.x, columns,
            area.width) > NOISE)
      rows = glfx_area_unite (rows, (GlfxArea){ area.x, y, 1, 1 });
  }
  for (gint x = 0; x < area.width; x++) {
    if (columns[x] > NOISE)
      change = glfx_area_unite (change, (GlfxArea){ area.x + x, rows.y, 1, rows.height });
  }
  return change;
}
