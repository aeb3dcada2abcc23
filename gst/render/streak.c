/* Steps along the path add up, so passes of a few taps, each pass spaced finer than the one before,
 * give the product of their tap counts in samples for the price of the sum. */

#include "render/streak.h"

#include <math.h>

#include "render/draw.h"
#include "shaders.h"

enum {
  MAX_PASSES = 6,
  /* The length of `taps` in streak.glsl. */
  MAX_TAPS = 12,
};

/* By the number of passes. Each pass softens a little, so short paths take fewer, longer ones. */
static const gint tap_limits[MAX_PASSES] = { MAX_TAPS, 6, 5, 4, 4, 4 };

/* Reads at p x scale + offset. */
typedef struct {
  gfloat offset[GLFX_N_AXES];
  gfloat scale;
  gfloat weight;
} Tap;

typedef struct {
  Tap taps[MAX_TAPS];
  GlfxRect area;
} Pass;

/* The samples that leave no gap wider than a pixel. */
static gdouble
count_samples (const GlfxPath *path, GlfxRect frame)
{
  gdouble farthest[GLFX_N_AXES];

  for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES; axis++)
    farthest[axis] = MAX (path->centre[axis], frame.max[axis] - path->centre[axis]);
  return hypot (path->travel[GLFX_X], path->travel[GLFX_Y]) -
      hypot (farthest[GLFX_X], farthest[GLFX_Y]) * log (path->zoom);
}

/* Spreads taps @spacing apart about t = @middle. A zoom's taps crowd where the scale is small, so
 * they count by their scale. */
static void
place_taps (Pass *pass, const GlfxPath *path, gint n_taps, gdouble middle, gdouble spacing)
{
  gdouble total = 0;

  for (gint i = 0; i < n_taps; i++) {
    const gdouble t = middle + (i - (n_taps - 1) / 2.) * spacing, scale = pow (path->zoom, t);
    Tap *tap = &pass->taps[i];

    for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES; axis++)
      tap->offset[axis] = path->centre[axis] * (1 - scale) + path->travel[axis] * t +
          (middle > 0 ? path->start[axis] : 0);
    tap->scale = scale;
    total += scale;
  }
  for (gint i = 0; i < n_taps; i++)
    pass->taps[i].weight = pass->taps[i].scale / total;
}

/* What a pass reads. That may lie beyond the frame, whose edge only the first pass clamps at. */
static GlfxRect
find_reach (const Pass *pass, gint n_taps)
{
  GlfxRect reach = { 0 };

  for (gint i = 0; i < n_taps; i++) {
    const Tap *tap = &pass->taps[i];
    GlfxRect read;

    for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES; axis++) {
      read.min[axis] = pass->area.min[axis] * tap->scale + tap->offset[axis];
      read.max[axis] = pass->area.max[axis] * tap->scale + tap->offset[axis];
    }
    reach = glfx_rect_unite (reach, read);
  }
  return glfx_rect_grow (reach, 1, 1);
}

GlfxPicture *
glfx_streak (GlfxPicture *picture, const GlfxPath *path, GlfxRect area)
{
  GlfxCanvas *canvas = picture->canvas;
  const gdouble n_samples = MAX (count_samples (path, canvas->frame), 4);
  Pass passes[MAX_PASSES] = { 0 };
  gint n_passes = 0, n_taps;

  do
    n_taps = ceil (pow (n_samples, 1. / ++n_passes) - 1e-9);
  while (n_taps > tap_limits[n_passes - 1] && n_passes < MAX_PASSES);
  n_taps = n_passes == 1 ? GST_ROUND_UP_4 (n_taps) : MIN (n_taps, tap_limits[n_passes - 1]);

  for (gint i = n_passes - 1; i >= 0; i--) {
    passes[i].area = i == n_passes - 1 ? area : find_reach (&passes[i + 1], n_taps);
    place_taps (&passes[i], path, n_taps, i == 0 ? 0.5 : 0, pow (n_taps, -(i + 1)));
  }

  picture = glfx_picture_flatten (picture);
  const GlfxLease mark = glfx_pool_get_latest (canvas->pool);
  for (gint i = 0; i < n_passes; i++) {
    gfloat taps[MAX_TAPS * sizeof (Tap) / sizeof (gfloat)];

    memcpy (taps, passes[i].taps, sizeof taps);
    picture = glfx_picture_derive (picture, glfx_streak_glsl);
    glfx_picture_set_constant (picture, "TAPS", n_taps);
    glfx_picture_set_uniform (picture, "taps", taps, G_N_ELEMENTS (taps));
    if (i < n_passes - 1)
      picture = glfx_picture_render (picture, glfx_grid_cover (passes[i].area, 1, 1));
    glfx_pictures_keep (canvas, mark, &picture, 1);
  }
  return picture;
}
