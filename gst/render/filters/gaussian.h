/* What the Gaussian of a picture shares with that of a video's planes. */
#pragma once

#include "render/video/video.h"

/* Cells of only a few samples alias more, so a smaller sigma takes more of them. */
#define GLFX_SMALL_SIGMA 8

typedef struct {
  gdouble sigma[GLFX_N_AXES];
  /* What must be read to get the wanted area right. */
  GlfxRect area;
} GlfxGaussian;

/* A cell that is n away counts ratio ^ (n squared). */
typedef struct {
  gdouble ratio;
  gint reach;
} GlfxKernel;

/* Sigma is in cells. */
GlfxKernel glfx_gaussian_make_kernel (gdouble sigma);
/* The cells to shrink samples of @size pixels to. Below @least_sigma samples, they stay. */
gdouble glfx_gaussian_choose_step (
    gdouble sigma, gdouble size, gdouble extent, gdouble least_sigma);
GlfxPicture *glfx_gaussian_blur_along (GlfxPicture *stored, GlfxAxis axis, GlfxKernel kernel);

/* In planeblur.c. Returns NULL if the picture is quicker blurred as a whole. */
GlfxPicture *glfx_gaussian_blur_planes (
    const GlfxGaussian *gaussian, const GlfxVideo *video, GlfxPicture *weight);
