/* Finds out whether a picture's alpha was ever in some range, without making each frame wait for
 * GL. Hits accumulate in a texture, which is read after 1, 2, 4, 8... frames, and at the end. */
#pragma once

#include "render/picture.h"

/* A zeroed struct is ready to use. */
typedef struct {
  gboolean has_seen;

  /*< private >*/
  GstGLContext *context;
  GlfxTexture hits;
  guint64 n_frames;
} GlfxWitness;

/* Schedules a search, later in this frame, for an alpha within @range. It samples @area at points
 * that are @step pixels apart. */
void glfx_witness_look (GlfxWitness *self, GlfxPicture *picture, GlfxRect area,
    const gdouble step[GLFX_N_AXES], const gfloat range[2]);

/* Any thread may call these between frames. The first reads the texture, and returns `has_seen`. */
gboolean glfx_witness_conclude (GlfxWitness *self);
void glfx_witness_clear (GlfxWitness *self);
