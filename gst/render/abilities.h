/* What a GL context can do. Each context is probed once, by whichever thread asks first. */

#pragma once

#include <gst/gl/gl.h>

/* How a texel is stored: the arguments of glTexImage2D, and its size in bytes. */
typedef struct {
  guint internal_format, format, type;
  guint size;
} GlfxStorage;

/* The storage of the texture that GStreamer makes for a plane. */
GlfxStorage glfx_storage_for_plane (GstGLContext *context, const GstVideoInfo *info, guint plane);

typedef struct {
  gchar *renderer;
  /* The renderer is a CPU. */
  gboolean software;
  /* GLES before version 3. */
  gboolean is_gles2;
  gint max_texture_size;

  GlfxStorage bytes, halves, floats;
  /* Textures of floats can be read, if not filtered. */
  gboolean reads_floats;
  /* Textures of half floats, or of floats, can be drawn into and filtered. */
  gboolean draws_halves, draws_floats;
  gboolean blends_maximum;
  gboolean has_sampler_objects, has_pixel_buffers;
  /* A uniform can end a loop in a fragment shader. */
  gboolean loops;

  /* Fragment shaders compute in 32 bits. */
  gboolean is_precise;
  /* What is drawn can be read back. Only a driver that runs without its GPU fails this. */
  gboolean reads_back;

  /*< private >*/
  GHashTable *video_formats;
} GlfxAbilities;

/* Reads only the renderer's name, which is much quicker than glfx_abilities_of(). */
gboolean glfx_renderer_is_software (GstGLContext *context);

/* Lasts as long as the context. */
const GlfxAbilities *glfx_abilities_of (GstGLContext *context);

/* Whether to take the paths that are quickest on a software renderer. */
gboolean glfx_abilities_favour_cpu (const GlfxAbilities *abilities);

/* Whether GStreamer's textures for one of GLFX_FORMATS can be drawn into and downloaded. */
gboolean glfx_abilities_can_carry (const GlfxAbilities *abilities, GstVideoFormat format);
