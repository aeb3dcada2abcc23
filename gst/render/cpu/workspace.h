/* What the CPU keeps from frame to frame: its threads, its large buffers and its tables. Whatever a
 * whole frame has not asked for is let go. */
#pragma once

#include "render/plan/weights.h"

/* In bytes. Rows of floats are read fastest when they start on a multiple of it. */
#define GLFX_CACHE_LINE 64

typedef struct GlfxWorkspace GlfxWorkspace;

GlfxWorkspace *glfx_workspace_new (void);
void glfx_workspace_free (GlfxWorkspace *self);
void glfx_workspace_end_frame (GlfxWorkspace *self);

/* These last until the frame ends. Borrowed memory holds anything at first. */
gpointer glfx_workspace_borrow (GlfxWorkspace *self, gsize size);
gpointer glfx_workspace_copy (GlfxWorkspace *self, gconstpointer data, gsize size);
const GlfxWeights *glfx_workspace_get_weights (
    GlfxWorkspace *self, const GlfxResampling *resampling);
void glfx_workspace_give_back (GlfxWorkspace *self, gconstpointer memory);

/* Calls @task with each number below @n_tasks, on up to @n_threads cores, and waits for them. */
void glfx_workspace_run (GlfxWorkspace *self, void (*task) (gconstpointer data, gint number),
    gconstpointer data, gint n_tasks, gint n_threads);
