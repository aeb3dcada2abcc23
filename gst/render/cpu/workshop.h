/* What the CPU keeps from frame to frame: its threads, its large buffers and its tables. Whatever a
 * whole frame has not asked for is let go. */
#pragma once

#include "render/plan/weights.h"

/* In bytes. Rows of floats are read fastest when they start on a multiple of it. */
#define GLFX_CACHE_LINE 64

typedef struct GlfxWorkshop GlfxWorkshop;

GlfxWorkshop *glfx_workshop_new (void);
void glfx_workshop_free (GlfxWorkshop *self);
void glfx_workshop_end_frame (GlfxWorkshop *self);

/* These last until the frame ends. Borrowed memory holds anything at first. */
gpointer glfx_workshop_borrow (GlfxWorkshop *self, gsize size);
gpointer glfx_workshop_copy (GlfxWorkshop *self, gconstpointer data, gsize size);
const GlfxWeights *glfx_workshop_get_weights (GlfxWorkshop *self, const GlfxResampling *resampling);
void glfx_workshop_give_back (GlfxWorkshop *self, gconstpointer memory);

/* Calls @task with each number below @n_tasks, on up to @n_threads cores, and waits for them. */
void glfx_workshop_run (GlfxWorkshop *self, void (*task) (gconstpointer data, gint number),
    gconstpointer data, gint n_tasks, gint n_threads);
