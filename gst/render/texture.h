/* Textures, and the pool that lends them out for a frame. All of it runs in the GL thread. */
#pragma once

#include "render/abilities.h"

typedef struct {
  guint id;
  gint width;
  gint height;
  /* Other contexts may be reading it, so its filter must stay as it is. */
  gboolean shared;
} GlfxTexture;

/* Works in any thread. */
gboolean glfx_texture_check_size (GstGLContext *context, gint width, gint height, GError **error);

/* @texels is RGBA in rows without padding, or NULL. Like GStreamer's, the texture is clamped and
 * filters linearly. */
gboolean glfx_texture_init (GlfxTexture *texture, GstGLContext *context, GlfxStorage storage,
    gint width, gint height, gconstpointer texels, GError **error);
/* Does nothing to a texture that is all zero. */
void glfx_texture_clear (GlfxTexture *texture, GstGLContext *context);

typedef struct GlfxPool GlfxPool;

/* Identifies one loan of a pool's texture. Leases count up from 1, and 0 means none. */
typedef guint64 GlfxLease;

GlfxPool *glfx_pool_new (GstGLContext *context);
void glfx_pool_free (GlfxPool *pool);

/* Unless @exact, the texture may be larger, so that a size that changes with each frame does not
 * allocate with each frame. Returns 0 on an error. */
GlfxLease glfx_pool_borrow (GlfxPool *pool, GlfxStorage storage, gint width, gint height,
    gboolean exact, GlfxTexture *texture, GError **error);
gboolean glfx_pool_is_lent (const GlfxPool *pool, GlfxLease lease);
guint glfx_pool_count_loans (const GlfxPool *pool);

void glfx_pool_end_loan (GlfxPool *pool, GlfxLease lease);
/* Ends all loans but those in @kept, an array of GlfxLease. */
void glfx_pool_take_back (GlfxPool *pool, const GArray *kept);
/* Ends every loan, and deletes the textures that have not been needed for a while. */
void glfx_pool_end_frame (GlfxPool *pool);
