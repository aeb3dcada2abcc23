#include "render/texture.h"

#include <gst/gl/gstglfuncs.h>

#include "render/faults.h"

enum {
  IDLE_FRAMES = 60,
  /* A borrowed texture has at most this many times the texels that a new one would have. */
  MAX_WASTE = 4,
  /* Up to this, sides are powers of two. */
  MAX_SMALL_SIDE = 512,
};

typedef struct {
  GlfxTexture texture;
  GlfxStorage storage;
  GlfxLease lease;
  guint idle_frames;
} Entry;

struct GlfxPool {
  GstGLContext *context;
  GArray *entries;
  GlfxLease latest;
};

gboolean
glfx_texture_check_size (GstGLContext *context, gint width, gint height, GError **error)
{
  const GlfxAbilities *abilities = glfx_abilities_of (context);
  const gint limit = abilities->max_texture_size;

  if (width <= limit && height <= limit)
    return TRUE;

  g_set_error (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NO_SPACE_LEFT,
      "%dx%d is beyond the texture size limit of %d of the GL renderer \"%s\"", width, height,
      limit, abilities->renderer);
  return FALSE;
}

gboolean
glfx_texture_init (GlfxTexture *texture, GstGLContext *context, GlfxStorage storage, gint width,
    gint height, gconstpointer texels, GError **error)
{
  const GstGLFuncs *gl = context->gl_vtable;

  if (!glfx_faults_check (context, error) ||
      !glfx_texture_check_size (context, width, height, error))
    return FALSE;

  *texture = (GlfxTexture){ .width = width, .height = height };
  gl->GenTextures (1, &texture->id);
  gl->BindTexture (GL_TEXTURE_2D, texture->id);
  gl->TexImage2D (GL_TEXTURE_2D, 0, storage.internal_format, width, height, 0, storage.format,
      storage.type, texels);
  gl->TexParameteri (GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  gl->TexParameteri (GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
  gl->TexParameteri (GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
  gl->BindTexture (GL_TEXTURE_2D, 0);

  if (glfx_faults_check (context, error))
    return TRUE;
  g_prefix_error (error, "Cannot make a %dx%d texture of the format needed: ", width, height);
  glfx_texture_clear (texture, context);
  return FALSE;
}

void
glfx_texture_clear (GlfxTexture *texture, GstGLContext *context)
{
  if (texture->id)
    context->gl_vtable->DeleteTextures (1, &texture->id);
  *texture = (GlfxTexture){ 0 };
}

GlfxPool *
glfx_pool_new (GstGLContext *context)
{
  GlfxPool *pool = g_new0 (GlfxPool, 1);

  pool->context = context;
  pool->entries = g_array_new (FALSE, FALSE, sizeof (Entry));
  return pool;
}

static Entry *
get_entry (const GlfxPool *pool, guint index)
{
  return &g_array_index (pool->entries, Entry, index);
}

void
glfx_pool_free (GlfxPool *pool)
{
  for (guint i = 0; i < pool->entries->len; i++)
    glfx_texture_clear (&get_entry (pool, i)->texture, pool->context);
  g_array_unref (pool->entries);
  g_free (pool);
}

/* Rounds a small side up to a power of two, and a large one up by at most a quarter. */
static gint
round_size (gint size)
{
  const gint power = 1 << g_bit_storage (size - 1);

  return GST_ROUND_UP_N (size, size <= MAX_SMALL_SIDE ? MAX (power, 32) : power / 8);
}

static gint64
count_texels (const GlfxTexture *texture)
{
  return (gint64) texture->width * texture->height;
}

/* Coordinates are divided by a texture's size, and the quotients round alike only for sizes that
 * differ by a power of two. With any other size, pixels would depend on which texture the pool
 * happened to lend. */
static gboolean
can_stand_in (gint size, gint wanted)
{
  return size >= wanted && size % wanted == 0 && (size / wanted & (size / wanted - 1)) == 0;
}

static Entry *
find_smallest (
    const GlfxPool *pool, GlfxStorage storage, gint width, gint height, gint64 max_texels)
{
  Entry *best = NULL;

  for (guint i = 0; i < pool->entries->len; i++) {
    Entry *entry = get_entry (pool, i);

    if (!entry->lease && memcmp (&entry->storage, &storage, sizeof storage) == 0 &&
        can_stand_in (entry->texture.width, width) &&
        can_stand_in (entry->texture.height, height) &&
        count_texels (&entry->texture) <= max_texels) {
      best = entry;
      max_texels = count_texels (&entry->texture) - 1;
    }
  }
  return best;
}

GlfxLease
glfx_pool_borrow (GlfxPool *pool, GlfxStorage storage, gint width, gint height, gboolean exact,
    GlfxTexture *texture, GError **error)
{
  GlfxTexture wanted = { .width = width, .height = height };

  if (!exact) {
    wanted.width = round_size (width);
    wanted.height = round_size (height);
  }

  Entry *entry = find_smallest (
      pool, storage, wanted.width, wanted.height, count_texels (&wanted) * (exact ? 1 : MAX_WASTE));
  if (!entry) {
    Entry added = { .storage = storage };

    if (!glfx_texture_init (
            &added.texture, pool->context, storage, wanted.width, wanted.height, NULL, error))
      return 0;
    g_array_append_val (pool->entries, added);
    entry = get_entry (pool, pool->entries->len - 1);
  }

  *texture = entry->texture;
  entry->idle_frames = 0;
  entry->lease = ++pool->latest;
  return entry->lease;
}

guint
glfx_pool_count_loans (const GlfxPool *pool)
{
  guint count = 0;

  for (guint i = 0; i < pool->entries->len; i++)
    count += get_entry (pool, i)->lease != 0;
  return count;
}

static Entry *
find_loan (const GlfxPool *pool, GlfxLease lease)
{
  for (guint i = 0; i < pool->entries->len; i++) {
    if (get_entry (pool, i)->lease == lease)
      return get_entry (pool, i);
  }
  return NULL;
}

gboolean
glfx_pool_is_lent (const GlfxPool *pool, GlfxLease lease)
{
  return find_loan (pool, lease) != NULL;
}

void
glfx_pool_end_loan (GlfxPool *pool, GlfxLease lease)
{
  Entry *entry = find_loan (pool, lease);

  if (entry)
    entry->lease = 0;
}

void
glfx_pool_take_back (GlfxPool *pool, const GArray *kept)
{
  for (guint i = 0; i < pool->entries->len; i++) {
    Entry *entry = get_entry (pool, i);
    gboolean keep = FALSE;

    for (guint k = 0; k < kept->len && !keep; k++)
      keep = g_array_index (kept, GlfxLease, k) == entry->lease;
    if (!keep)
      entry->lease = 0;
  }
}

void
glfx_pool_end_frame (GlfxPool *pool)
{
  for (guint i = pool->entries->len; i-- > 0;) {
    Entry *entry = get_entry (pool, i);

    entry->lease = 0;
    if (++entry->idle_frames > IDLE_FRAMES) {
      glfx_texture_clear (&entry->texture, pool->context);
      g_array_remove_index (pool->entries, i);
    }
  }
}
