/* Keeps a working shader in step with the properties and their files. A change is taken whole or
 * not at all. All of this runs in the GL thread. */
#pragma once

#include "chain/effect.h"
#include "shader/run/bindings.h"
#include "shader/run/watch.h"

enum {
  /* For each source its text and its file, then `uniforms` and `animate`. */
  GLFX_N_SOURCE_TEXTS = 2 * GLFX_N_SOURCES,
  GLFX_N_LOADER_TEXTS = GLFX_N_SOURCE_TEXTS + 2,
};

typedef struct {
  /* What is in force. All are NULL until something has loaded, and while nothing is set. */
  GlfxUserShader *shader;
  /* Of GlfxSetting, from `uniforms`, and a GlfxBindings for each pass. */
  GArray *settings;
  GPtrArray *bindings;
  /* From a location to its GlfxSamplerImage. */
  GHashTable *images;

  /*< private >*/
  gboolean has_loaded;
  /* A program that has compiled, and waits for values that fit it. */
  GlfxUserShader *waiting;
  /* GRefStrings, as they were when last tried. */
  gchar *texts[GLFX_N_LOADER_TEXTS];
  /* From glfx_watch_new(). */
  GHashTable *source_files, *image_files;
} GlfxLoader;

/* @loader is all zero. */
void glfx_loader_init (GlfxLoader *loader);
void glfx_loader_clear (GlfxLoader *loader);

/* Gives the uniforms the values that `animate` has for this frame. */
gboolean glfx_loader_animate (GPtrArray *bindings, const GlfxEffect *effect, GError **error);

/* Call for each frame. Once something has loaded, a bad change only posts a warning. */
gboolean glfx_loader_update (GlfxLoader *loader, GlfxEffect *effect, GError **error);
