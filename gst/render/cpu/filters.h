/* The graph's filters, on one component. Each asks for just the window of input that it reads. */
#pragma once

#include "render/cpu/raster.h"
#include "render/graph.h"

/* A component of some picture. Its samples are `block` pixels in size. */
typedef struct {
  GlfxWorkspace *workspace;
  const GlfxSpace *space;
  gint block[GLFX_N_AXES];
} GlfxSampling;

enum {
  GLFX_CASCADE_LENGTH = 4
};

/* Separable filters in series. Filter i reads `windows[i]` and makes `windows[i + 1]`. One without
 * weights is skipped. */
typedef struct {
  const GlfxWeights *weights[GLFX_CASCADE_LENGTH][GLFX_N_AXES];
  GlfxWindow windows[GLFX_CASCADE_LENGTH + 1];
  /* The first filter reads each sample many times, so its source is stored first. */
  gboolean rereads;
} GlfxCascade;

/* The samples that touch @rect, within the frame. */
GlfxWindow glfx_sampling_cover (const GlfxSampling *self, GlfxRect rect);

/* Each of these plans a cascade whose result is @window. */
GlfxCascade glfx_cascade_blur (const GlfxSampling *sampling, GlfxWindow window, gdouble radius);
GlfxCascade glfx_cascade_mosaic (const GlfxSampling *sampling, GlfxWindow window, gdouble size);
/* From the whole frame of @from to @rect. */
GlfxCascade glfx_cascade_scale (
    const GlfxSampling *sampling, GlfxWindow window, const GlfxSpace *from, GlfxRect rect);
/* From the cells of @grid: between them with a tent, or the nearest one with a box. */
GlfxCascade glfx_cascade_interpolate (
    const GlfxSampling *sampling, GlfxWindow window, GlfxGrid grid, GlfxCurve curve);
/* From a value for each pixel to its mean over each sample. */
GlfxCascade glfx_cascade_subsample (const GlfxSampling *sampling, GlfxWindow window);
GlfxRaster *glfx_cascade_run (const GlfxCascade *self, GlfxRaster *source);

/* The window that glfx_streak_run() needs of its source. */
GlfxWindow glfx_streak_find_source (
    const GlfxSampling *sampling, GlfxWindow window, const GlfxPath *path);
GlfxRaster *glfx_streak_run (
    const GlfxSampling *sampling, GlfxWindow window, const GlfxPath *path, GlfxRaster *source);
