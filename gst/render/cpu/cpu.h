/* The CPU as an executor. Where GL is only a software renderer and the frame is in system memory, a
 * filter of that frame is not drawn when an effect asks for it, but noted in the graph. If the
 * whole result turns out to be filters, mixes and fills, the CPU writes it straight into the
 * output. If GLSL wants to read such a filter, the filter is run at that moment. */
#pragma once

#include "render/graph.h"

typedef struct GlfxCpu GlfxCpu;

GlfxCpu *glfx_cpu_new (void);
void glfx_cpu_free (GlfxCpu *self);

/* Joins @canvas for one frame, if it can work on @input. */
void glfx_cpu_begin (GlfxCpu *self, GlfxCanvas *canvas, const GstVideoInfo *info, GstBuffer *input);
void glfx_cpu_end (GlfxCpu *self, GlfxCanvas *canvas);

/* Notes a filter of @input, with a result in @space, in the graph. If the CPU cannot run it, GL
 * draws it at once. @weight may be NULL. */
GlfxPicture *glfx_cpu_defer (GlfxNodeKind kind, const GlfxSpace *space, GlfxPicture *input,
    GlfxPicture *weight, GlfxNode node);

/* Returns FALSE, having done nothing, if GL must draw the frame. */
gboolean glfx_cpu_write (GlfxPicture *picture, const GstVideoInfo *info, GstBuffer *output);
