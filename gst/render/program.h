/* GL programs that draw rectangles: the spliced ones, and users' own. All in the GL thread.
 *
 * The corners come in the attributes a_position (or position), from -1 to 1, and a_texcoord (or
 * texCoord), from 0 to 1. glfx_box is the same at all corners of a rectangle. */
#pragma once

#include <gst/gl/gl.h>

#include "glsl/types.h"

typedef struct {
  gfloat position[2], texcoord[2], box[4];
} GlfxCorner;

typedef struct {
  GstGLContext *context;
  guint handle;
  /* The location of glfx_canary until the program has passed the test in canary.h, and then -1. */
  gint canary;

  /*< private >*/
  GArray *attributes;
  guint corners, triangles, vertex_array;
} GlfxProgram;

/* For GST_GLSL_ERROR_COMPILE and _LINK, the message is GL's log. With the former, @failed_source is
 * set to the source at fault. */
GlfxProgram *glfx_program_new (GstGLContext *context, const gchar *vertex, const gchar *fragment,
    const gchar **failed_source, GError **error);
void glfx_program_free (GlfxProgram *program);

gint glfx_program_locate (const GlfxProgram *program, const gchar *uniform);

/* These need the program to be in use. */
void glfx_program_set (const GlfxProgram *program, gint location, const GlfxType *type,
    guint length, const gdouble *numbers);
/* Draws @triangles, an array of GlfxCorner, or the whole viewport if that is NULL. */
void glfx_program_draw (const GlfxProgram *program, const GArray *triangles);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GlfxProgram, glfx_program_free)
