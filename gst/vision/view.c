#include "vision/view.h"

#include <math.h>

GlfxPoint
glfx_view_locate (const GlfxView *view, gdouble x, gdouble y)
{
  const gdouble across = (x - view->width / 2.) * view->step.x,
                down = (y - view->height / 2.) * view->step.y;

  return (GlfxPoint){ view->centre.x + across * cos (view->angle) - down * sin (view->angle),
    view->centre.y + across * sin (view->angle) + down * cos (view->angle) };
}

GlfxRect
glfx_view_locate_rect (const GlfxView *view, GlfxRect rect)
{
  const GlfxPoint a = glfx_view_locate (view, rect.min[GLFX_X], rect.min[GLFX_Y]),
                  b = glfx_view_locate (view, rect.max[GLFX_X], rect.max[GLFX_Y]);

  return (GlfxRect){ { MIN (a.x, b.x), MIN (a.y, b.y) }, { MAX (a.x, b.x), MAX (a.y, b.y) } };
}

GlfxPoint
glfx_view_find (const GlfxView *view, GlfxPoint point)
{
  const gdouble x = point.x - view->centre.x, y = point.y - view->centre.y;

  return (
      GlfxPoint){ view->width / 2. + (x * cos (view->angle) + y * sin (view->angle)) / view->step.x,
    view->height / 2. + (y * cos (view->angle) - x * sin (view->angle)) / view->step.y };
}

GlfxView
glfx_view_of_whole (GlfxPoint size, gdouble angle, gint width, gint height)
{
  const gdouble along = fabs (cos (angle)), across = fabs (sin (angle));

  return (GlfxView){ { size.x / 2, size.y / 2 }, angle,
    { (along * size.x + across * size.y) / width, (across * size.x + along * size.y) / height },
    width, height };
}

GArray *
glfx_view_cut (const GlfxView *whole, gint max_side, gint alignment, gint overlap)
{
  GArray *tiles = g_array_new (FALSE, FALSE, sizeof (GlfxView));
  const gint sides[] = { whole->width, whole->height };
  gint count[GLFX_N_AXES], size[GLFX_N_AXES];

  for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES; axis++) {
    count[axis] = MAX (ceil ((gdouble) (sides[axis] - overlap) / (max_side - overlap)), 1);
    size[axis] = alignment *
        ceil ((gdouble) (sides[axis] + (count[axis] - 1) * overlap) / count[axis] / alignment);
  }
  for (gint i = 0; i < count[GLFX_X] * count[GLFX_Y]; i++) {
    /* Tiles start at whole pixels, so that a view at the frame's own scale is not blurred. */
    const gint left =
        (sides[GLFX_X] - size[GLFX_X]) * (i % count[GLFX_X]) / MAX (count[GLFX_X] - 1, 1);
    const gint top =
        (sides[GLFX_Y] - size[GLFX_Y]) * (i / count[GLFX_X]) / MAX (count[GLFX_Y] - 1, 1);
    const GlfxView tile = { glfx_view_locate (
                                whole, left + size[GLFX_X] / 2., top + size[GLFX_Y] / 2.),
      whole->angle, whole->step, size[GLFX_X], size[GLFX_Y] };

    g_array_append_val (tiles, tile);
  }
  return tiles;
}
