/* The GL context that a program's tests share, and a count of the calls made on it. */
#pragma once

#include <gst/gl/gl.h>

/* Made on first use, and kept until context_release(). Starting one costs more than most tests. */
GstGLContext *context_get (void);
void context_release (void);

/* Has an element or a pipeline, still in the NULL state, draw with that context. */
void context_share (GstElement *element);
/* Stops those of them that a failed test left running. */
void context_stop_users (void);

/* "gl-core", "gl21", "gles3" or "gles2". */
const gchar *context_flavour (GstGLContext *context);

/* Some tests rely on Mesa's variables, or on how its software renderer computes. */
gboolean context_is_llvmpipe (void);
gint context_get_max_texture_size (void);

/* The first error in the context's debug output since the last call, or NULL. One that a test
 * leaves untaken fails it. */
gchar *context_take_gl_error (void);
/* How many buffers, framebuffers, programs, shaders, textures and vertex arrays it holds. */
gint context_count_objects (void);

typedef struct {
  gint programs, textures, draws;
} GlCalls;

/* Programs created, textures allocated and draws made. Give { 0 } for the totals. */
GlCalls gl_calls_since (GlCalls earlier);
