/* What one element draws with: its GL objects, and the frame in hand. All of it runs in the GL
 * thread. The first failure is kept until the frame ends and makes later drawing do nothing, so
 * code that draws needs no error handling. */
#pragma once

#include <gst/gl/gl.h>
#include <gst/gl/gstglfuncs.h>

#include "render/bitmap.h"
#include "render/colourspace.h"
#include "render/program.h"

typedef struct {
  GstGLContext *context;
  const GlfxAbilities *abilities;
  /* The renderer is a CPU, where other things are cheap than on a GPU. */
  gboolean software;
  gboolean is_llvmpipe;
  /* Frames travel through pixel buffers, which only a GPU gains from. */
  gboolean streams;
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
  /* Then this returns the result of a node that the CPU has run for GL, or NULL to leave it to GL.
   */
  GlfxPicture *(*run_on_cpu) (GlfxPicture *node);
  gdouble time;
  /* Of the pictures that the effect in hand is given. */
  GlfxColourSpace colours;
  /* Pictures to settle in this frame even if the output does not need them. */
  GPtrArray *side_outputs;

  GError *error;

  /*< private >*/
  /* What is freed with the frame. */
  GArray *cleanups;
  /* See glfx_pictures_keep(). */
  GPtrArray *alive;
  GHashTable *snippets;
  GHashTable *passes;
  guint64 n_frames;
  guint framebuffer;

  /* A sampler object that takes the nearest texel, or 0. */
  guint nearest;
  void (GSTGLAPI *bind_sampler) (guint unit, guint sampler);
  GHashTable *data_textures;
  GHashTable *uploads;
  GlfxPixelBuffer upload_buffer;
  gint outer_viewport[4];
  gboolean outer_dither;
} GlfxCanvas;

GlfxCanvas *glfx_canvas_new (GstGLContext *context);
void glfx_canvas_free (GlfxCanvas *canvas);

void glfx_canvas_begin (GlfxCanvas *canvas, gdouble time);
/* Frees the frame's pictures, and leaves GL as GStreamer's own elements expect it. */
gboolean glfx_canvas_end (GlfxCanvas *canvas, GError **error);

/* Has @data freed when the frame ends, and returns it. */
gpointer glfx_canvas_adopt (GlfxCanvas *canvas, gpointer data, GDestroyNotify free);
/* A copy that lasts until then. */
gpointer glfx_canvas_copy (GlfxCanvas *canvas, gconstpointer data, gsize size);

/* Whether floats can be drawn and read back. */
static inline gboolean
glfx_canvas_reads_floats (const GlfxCanvas *canvas)
{
  return canvas->abilities->draws_floats && !canvas->abilities->is_gles2;
}

/* Fails the frame if GL has reported a fault. */
void glfx_canvas_check (GlfxCanvas *canvas);
/* Takes @error. */
void glfx_canvas_fail (GlfxCanvas *canvas, GError *error);
/* Fails the frame with an error that names the renderer, followed by @lack. */
void glfx_canvas_refuse (GlfxCanvas *canvas, const gchar *lack);

/* Makes the corner of @texture, @width by @height, the target. Returns FALSE after any failure. */
gboolean glfx_canvas_set_target (
    GlfxCanvas *canvas, const GlfxTexture *texture, gint width, gint height);
/* Makes all of @texture transparent. This changes the target. */
void glfx_canvas_clear (GlfxCanvas *canvas, const GlfxTexture *texture);

/* A texture for a program to read. */
typedef struct {
  gint location;
  GlfxTexture texture;
  gboolean nearest;
  /* Only for a texture that is not shared. */
  gboolean mipmaps, repeats;
} GlfxSampler;

/* Draws with @program, which is in use, and an array of GlfxSampler. @triangles is as for
 * glfx_program_draw(). */
void glfx_canvas_draw (
    GlfxCanvas *canvas, GlfxProgram *program, const GArray *samplers, const GArray *triangles);

/* A texture of these RGBA texels. It is kept while later frames ask for the same @texels. */
GlfxTexture glfx_canvas_get_data_texture (
    GlfxCanvas *canvas, GBytes *texels, GlfxStorage storage, gint width, gint height);

/* Fills the corner of @texture that @grid has cells for. */
void glfx_canvas_upload (
    GlfxCanvas *canvas, guint texture, const GlfxBitmap *bitmap, GlfxGrid grid);
/* The same, but only just before a program reads the texture, if one does in this frame. It fills
 * the cells of @grid that touch what @needed holds by then. */
void glfx_canvas_upload_on_use (GlfxCanvas *canvas, guint texture, const GlfxBitmap *bitmap,
    GlfxGrid grid, const GlfxRect *needed);
