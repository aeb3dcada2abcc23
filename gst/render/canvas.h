/* What one element draws with: its GL objects, and the frame in hand. All of it runs in the GL
 * thread. The first failure is kept until the frame ends and makes later drawing do nothing, so
 * code that draws needs no error handling. */
#pragma once

#include <gst/gl/gl.h>
#include <gst/gl/gstglfuncs.h>

#include "render/colourspace.h"
#include "render/geometry.h"
#include "render/program.h"
#include "render/texture.h"

typedef struct {
  GstGLContext *context;
  const GlfxAbilities *abilities;
  /* The renderer is a CPU, where other things are cheap than on a GPU. */
  gboolean software;
  gboolean is_llvmpipe;
  /* The variable GLFX_DEBUG can switch these off. */
  gboolean fusion;
  gboolean packing;
  gboolean uses_cpu;
  /* Textures from the pool come filled with NaN, as they may from a driver. */
  gboolean poisons;
  /* Each pass is waited for, so that the log has its time. */
  gboolean finishes;
  /* Each new program is tried on a canary. */
  gboolean verifies;

  GlfxStorage storage;
  GlfxPool *pool;

  /* Set while the CPU can work on the frame in hand. */
  struct GlfxCpu *cpu;
  gdouble time;
  /* Of the pictures that the effect in hand is given. */
  GlfxColourSpace colours;
  /* Set by whatever may take colours far beyond black or white in this frame. */
  gboolean overshoots;

  GError *error;

  /*< private >*/
  /* What is freed with the frame. */
  GPtrArray *arena;
  /* The pictures of this frame that are or were deferred. */
  GPtrArray *deferred;
  GHashTable *snippets;
  GHashTable *passes;
  guint64 n_frames;
  guint64 n_walks;
  guint framebuffer;

  /* A sampler object that takes the nearest texel, or 0. */
  guint nearest;
  void (GSTGLAPI *bind_sampler) (guint unit, guint sampler);
  GHashTable *data_textures;
  GHashTable *uploads;
  gint outer_viewport[4];
  gboolean outer_dither;
} GlfxCanvas;

GlfxCanvas *glfx_canvas_new (GstGLContext *context);
void glfx_canvas_free (GlfxCanvas *canvas);

void glfx_canvas_begin (GlfxCanvas *canvas, gdouble time);
/* Frees the frame's pictures, and leaves GL as GStreamer's own elements expect it. */
gboolean glfx_canvas_end (GlfxCanvas *canvas, GError **error);

/* Whether floats can be drawn and read back. */
static inline gboolean
glfx_canvas_reads_floats (const GlfxCanvas *canvas)
{
  return canvas->abilities->draws_floats && !canvas->abilities->is_gles2;
}

/* Takes @error. */
void glfx_canvas_fail (GlfxCanvas *canvas, GError *error);

/* Makes the corner of @texture, @width by @height, the target. Returns FALSE after any failure. */
gboolean glfx_canvas_set_target (
    GlfxCanvas *canvas, const GlfxTexture *texture, gint width, gint height);
/* Makes all of the target's texture transparent. */
void glfx_canvas_clear (GlfxCanvas *canvas);

/* A texture for a program to read. */
typedef struct {
  gint location;
  GlfxTexture texture;
  gboolean nearest;
  /* Only for a texture that is not shared. */
  gboolean mipmaps, repeats;
} GlfxSampler;

/* Draws over the target with @program, which is in use, and an array of GlfxSampler. */
void glfx_canvas_draw (GlfxCanvas *canvas, GlfxProgram *program, const GArray *samplers);

/* A texture of these RGBA texels. It is kept while later frames ask for the same @texels. */
GlfxTexture glfx_canvas_get_data_texture (
    GlfxCanvas *canvas, GBytes *texels, GlfxStorage storage, gint width, gint height);

/* Fills all of @texture just before a program reads it, if one does in this frame. @type is that of
 * its storage. */
void glfx_canvas_upload_on_use (
    GlfxCanvas *canvas, const GlfxTexture *texture, guint type, gconstpointer texels);
