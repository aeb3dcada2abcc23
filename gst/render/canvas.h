/* What one element draws with: its GL objects, and the frame in hand. All of it runs in the GL
 * thread. The first failure is kept until the frame ends and makes later drawing do nothing, so
 * code that draws needs no error handling. */
#pragma once

#include <gst/gl/gl.h>

#include "render/geometry.h"
#include "render/snippet.h"
#include "render/texture.h"

typedef struct {
  GstGLContext *context;
  /* The renderer is a CPU, where other things are cheap than on a GPU. */
  gboolean software;
  /* The variable GLFX_DEBUG can switch these off. */
  gboolean fusion;
  gboolean packing;
  /* A packed plane can be written through floats; see glfx_video_widen(). */
  gboolean widening;
  GlfxStorage storage;
  GlfxPool *pool;

  GlfxRect frame;
  /* A pixel's width over its height. */
  gdouble pixel_aspect;
  gdouble time;
  GstVideoTransferFunction transfer;
  /* Set by whatever may take colours far beyond black or white in this frame. */
  gboolean overshoots;

  /*< private >*/
  GError *error;
  GPtrArray *pictures;
  GHashTable *snippets;
  GHashTable *programs;
  guint64 n_frames;
  guint64 n_walks;
  guint framebuffer;
  guint quad_buffer;
  guint quad_array;
  gint outer_viewport[4];
} GlfxCanvas;

/* The quad's corners, from 0, 0 to 1, 1, are in this vertex attribute. */
enum {
  GLFX_QUAD_ATTRIBUTE = 0
};

GlfxCanvas *glfx_canvas_new (GstGLContext *context);
void glfx_canvas_free (GlfxCanvas *canvas);

void glfx_canvas_begin (GlfxCanvas *canvas, const GstVideoInfo *info, gdouble time);
/* Frees the frame's pictures, and leaves GL as GStreamer's own elements expect it. */
gboolean glfx_canvas_end (GlfxCanvas *canvas, GError **error);

/* Takes @error. */
void glfx_canvas_fail (GlfxCanvas *canvas, GError *error);
gboolean glfx_canvas_has_failed (const GlfxCanvas *canvas);

/* Makes the corner of @texture, @width by @height, the target. Returns FALSE after any failure. */
gboolean glfx_canvas_aim (GlfxCanvas *canvas, const GlfxTexture *texture, gint width, gint height);
/* Makes all of the target's texture transparent. */
void glfx_canvas_wipe (GlfxCanvas *canvas);
void glfx_canvas_draw_quad (GlfxCanvas *canvas);
