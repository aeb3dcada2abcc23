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
  /* The renderer is a CPU, so the paths that are quickest there are taken. */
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
  /* Each new program must pass the test in canary.h. */
  gboolean verifies;

  /* The storage of the textures between passes. */
  GlfxStorage storage;
  GlfxPool *pool;

  /* Set while the CPU can work on the frame in hand. */
  struct GlfxCpu *cpu;
  /* While `cpu` is set: runs a node on the CPU and returns the result as a picture for GL, or
   * returns NULL to leave the node to GL. */
  GlfxPicture *(*run_on_cpu) (GlfxPicture *node);
  gdouble time;
  /* The colour space of the current effect's input. */
  GlfxColourSpace colours;
  /* Pictures to settle in this frame even if the output does not need them. */
  GPtrArray *side_outputs;

  GError *error;

  /*< private >*/
  /* What is freed with the frame. */
  GArray *cleanups;
  /* The pictures whose textures must stay on loan; see glfx_pictures_keep(). */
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
/* Returns a copy of @data that is freed when the frame ends. */
gpointer glfx_canvas_copy (GlfxCanvas *canvas, gconstpointer data, gsize size);

/* Whether floats can be drawn and read back. */
static inline gboolean
glfx_canvas_reads_floats (const GlfxCanvas *canvas)
{
  return canvas->abilities->draws_floats && !canvas->abilities->is_gles2;
}

/* Fails the frame if GL has reported a fault. */
void glfx_canvas_check (GlfxCanvas *canvas);
/* Fails the frame, unless it has failed already. Takes ownership of @error. */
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
  /* These change the texture's parameters, so it must not be `shared`. */
  gboolean mipmaps, repeats;
} GlfxSampler;

/* Draws with @program, which is in use, and an array of GlfxSampler. @triangles is as for
 * glfx_program_draw(). */
void glfx_canvas_draw (
    GlfxCanvas *canvas, GlfxProgram *program, const GArray *samplers, const GArray *triangles);

/* A texture of these RGBA texels. It is kept while later frames ask for the same @texels. */
GlfxTexture glfx_canvas_get_data_texture (
    GlfxCanvas *canvas, GBytes *texels, GlfxStorage storage, gint width, gint height);

/* Uploads as many texels as @grid has cells, to the corner of @texture. */
void glfx_canvas_upload (
    GlfxCanvas *canvas, guint texture, const GlfxBitmap *bitmap, GlfxGrid grid);
/* Defers an upload until a program reads the texture, if one does in this frame. Only the cells
 * that touch @needed are uploaded, and the caller may change @needed until then. */
void glfx_canvas_upload_on_use (GlfxCanvas *canvas, guint texture, const GlfxBitmap *bitmap,
    GlfxGrid grid, const GlfxRect *needed);
