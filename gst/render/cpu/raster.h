/* A raster is one component of a picture on the CPU: a value for each sample of a window. It is
 * either stored or a recipe. A recipe is worked out tile by tile as it is read, so that what lies
 * between its steps never leaves the cache. All rasters last until the frame ends. */
#pragma once

#include "render/cpu/kernels.h"
#include "render/cpu/workspace.h"

/* One tap of a streak. For sample (x, y) it reads at `origin` + x * `across` + y * `down`. */
typedef struct {
  gdouble origin[GLFX_N_AXES], across[GLFX_N_AXES], down[GLFX_N_AXES];
  gdouble gain;
} GlfxWarp;

typedef struct GlfxRaster GlfxRaster;

/* @rows start at the window's corner. */
GlfxRaster *glfx_raster_new_stored (GlfxWorkspace *workspace, GlfxWindow window, GlfxRows rows);
GlfxRaster *glfx_raster_new_constant (GlfxWorkspace *workspace, GlfxWindow window, gfloat value);
/* Inputs that @op does not use are NULL. */
GlfxRaster *glfx_raster_combine (
    GlfxWindow window, GlfxOp op, GlfxRaster *a, GlfxRaster *b, GlfxRaster *c, const gfloat k[2]);
/* An axis whose weights are NULL stays as it is. */
GlfxRaster *glfx_raster_resample (
    GlfxWindow window, GlfxRaster *source, const GlfxWeights *const weights[GLFX_N_AXES]);
/* The sum of taps that shift or turn. @source must be stored as floats, and reach a sample further
 * than they do. */
GlfxRaster *glfx_raster_warp (
    GlfxWindow window, GlfxRaster *source, const GlfxWarp *taps, gint n_taps);
/* @patch in its own window, and @around elsewhere. */
GlfxRaster *glfx_raster_patch (GlfxWindow window, GlfxRaster *around, GlfxRaster *patch);

gboolean glfx_raster_covers (const GlfxRaster *self, GlfxWindow window);
/* The values in @window as they are now, stored as floats. */
GlfxRaster *glfx_raster_copy (const GlfxRaster *self, GlfxWindow window);
/* Works it out now, for a raster that will be read many times over. Returns it. */
GlfxRaster *glfx_raster_store (GlfxRaster *self);
/* Call this when a raster gets one more reader. It stores a costly one, as the work could otherwise
 * double with each effect of a chain. */
GlfxRaster *glfx_raster_share (GlfxRaster *self);
/* Frees a raster that glfx_raster_store() has computed. Nothing may read it afterwards. */
void glfx_raster_discard (const GlfxRaster *self);
/* Writes @window into @rows, which start at its corner. @kept and @set are as for
 * the kernel `store_row`. */
void glfx_raster_write (
    const GlfxRaster *self, GlfxWindow window, GlfxRows rows, guint32 kept, guint32 set);

/* Returns @rows with their start moved by @x samples and @y rows. */
GlfxRows glfx_rows_skip (GlfxRows rows, gint x, gint y);
