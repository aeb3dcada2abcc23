#include "render/plan/gaussian.h"

#include <math.h>

#define SIGMA_IN_CELLS 1.5
/* Small cells alias more, so a sigma below this many pixels spans two cells instead. */
#define SMALL_SIGMA 8
#define SMALL_SIGMA_IN_CELLS 2
/* A cell is at least this many samples wide, as a narrower tent filter has too few taps. */
#define MIN_STEP 2.
#define MIN_SIGMA_TO_SHRINK 3
/* At this many times the frame's size the result is flat, and a larger sigma changes nothing. */
#define MAX_SIGMA_IN_FRAMES 1.5

gdouble
glfx_gaussian_get_sigma (const GlfxSpace *space, gdouble radius, GlfxAxis axis)
{
  return MIN (radius / 2 / (axis == GLFX_X ? space->pixel_aspect : 1),
      space->frame.max[axis] * MAX_SIGMA_IN_FRAMES);
}

gdouble
glfx_gaussian_choose_step (gdouble sigma, gdouble size, gdouble extent)
{
  const gdouble step =
      MAX (sigma / (sigma < SMALL_SIGMA ? SMALL_SIGMA_IN_CELLS : SIGMA_IN_CELLS), MIN_STEP * size);

  return sigma >= MIN_SIGMA_TO_SHRINK * size ? extent / ceil (extent / step) : size;
}

GlfxKernel
glfx_gaussian_make_kernel (gdouble sigma)
{
  return (GlfxKernel){ exp (-0.5 / MAX (sigma * sigma, 0.01)),
    MAX (ceil (sigma * GLFX_REACH_IN_SIGMAS - 0.5), 1) };
}
