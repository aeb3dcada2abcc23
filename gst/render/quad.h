/* The rectangle that every pass draws, with corners from 0, 0 to 1, 1. */

#pragma once

#include <gst/gl/gl.h>

/* The vertex attribute that has the corners. */
enum {
  GLFX_QUAD_ATTRIBUTE = 0
};

typedef struct {
  guint buffer;
  guint array;
} GlfxQuad;

GlfxQuad glfx_quad_new (GstGLContext *context);
void glfx_quad_free (GlfxQuad quad, GstGLContext *context);
void glfx_quad_draw (GlfxQuad quad, GstGLContext *context);
