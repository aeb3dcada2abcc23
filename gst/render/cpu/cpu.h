/* The CPU as an executor, where GL is only a software renderer and the frame is in system memory.
 * If the whole result is made of filters, mixes and fills, the CPU writes it straight into the
 * output. If GLSL reads such a filter, the CPU may run it and upload the result. */
#pragma once

#include "render/video/video.h"

typedef struct GlfxCpu GlfxCpu;

GlfxCpu *glfx_cpu_new (void);
void glfx_cpu_free (GlfxCpu *self);

/* Offers the CPU to the canvas of @input for one frame, if it can read that format and memory. */
void glfx_cpu_begin (GlfxCpu *self, const GlfxVideo *input);
void glfx_cpu_end (GlfxCpu *self, GlfxCanvas *canvas);

/* Whether the CPU can write @picture as a frame of @info. GL first runs those of its filters that
 * read GLSL. */
gboolean glfx_cpu_takes (GlfxPicture *picture, const GstVideoInfo *info);
/* Writes @area of such a picture to @output, which is in system memory and may be the input. */
void glfx_cpu_write (GlfxPicture *picture, const GlfxVideo *output, GlfxRect area);
