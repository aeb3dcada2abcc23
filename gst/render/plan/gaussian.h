/* The arithmetic of a Gaussian blur, for both executors. The picture is shrunk until sigma is 1.5
 * to 2 cells, blurred there, and enlarged again, so the cost hardly depends on sigma. The cells fit
 * the frame exactly, which makes mirroring the small picture at its edges the same as mirroring the
 * large one. */
#pragma once

#include "render/graph.h"

/* The kernel's tails beyond this many sigmas add up to a third of a code. */
#define GLFX_REACH_IN_SIGMAS 3.2

/* The weight of a cell that is n away is ratio ^ (n * n), up to n = reach. That is a Gaussian for
 * ratio = exp (-1 / (2 * sigma ^ 2)). */
typedef struct {
  gdouble ratio;
  gint reach;
} GlfxKernel;

/* Returns sigma, which is half of @radius, in pixels along @axis. */
gdouble glfx_gaussian_get_sigma (const GlfxSpace *space, gdouble radius, GlfxAxis axis);
/* The size in pixels of the cells that samples of @size pixels shrink to, along an axis of @extent
 * pixels. It is @size where shrinking would not pay. */
gdouble glfx_gaussian_choose_step (gdouble sigma, gdouble size, gdouble extent);
/* @sigma is in cells. */
GlfxKernel glfx_gaussian_make_kernel (gdouble sigma);
