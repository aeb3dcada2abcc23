/* The arithmetic of a Gaussian blur, for both executors. The picture is shrunk to cells of which
 * sigma spans about one and a half, blurred there, and enlarged again, so the cost hardly depends
 * on sigma. The cells fit the frame exactly, which makes mirroring the small picture at its edges
 * the same as mirroring the large one. */
#pragma once

#include "render/graph.h"

/* The kernel's tails beyond this many sigmas add up to a third of a code. */
#define GLFX_REACH_IN_SIGMAS 3.2

/* A cell that is n away counts ratio ^ (n * n), up to n = reach. */
typedef struct {
  gdouble ratio;
  gint reach;
} GlfxKernel;

/* In pixels along @axis. */
gdouble glfx_gaussian_get_sigma (const GlfxSpace *space, gdouble radius, GlfxAxis axis);
/* The size in pixels of the cells that samples of @size pixels shrink to, along an axis of @extent
 * pixels. It is @size where shrinking would not pay. */
gdouble glfx_gaussian_choose_step (gdouble sigma, gdouble size, gdouble extent);
/* @sigma is in cells. */
GlfxKernel glfx_gaussian_make_kernel (gdouble sigma);
