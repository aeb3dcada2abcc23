#include "render/bitmap.h"

#include <gst/gl/gstglfuncs.h>

/* GLES2's headers lack these. */
enum {
  UNPACK_ROW_LENGTH = 0x0CF2,
  PACK_ROW_LENGTH = 0x0D02,
  PIXEL_UNPACK_BUFFER = 0x88EC,
};

void
glfx_pixel_buffer_clear (GlfxPixelBuffer *self, GstGLContext *context)
{
  if (self->id)
    context->gl_vtable->DeleteBuffers (1, &self->id);
  *self = (GlfxPixelBuffer){ 0 };
}

static gsize
get_tight_stride (const GlfxBitmap *self, GlfxWindow cells)
{
  return GST_ROUND_UP_4 ((gsize) GLFX_WIDTH (cells) * self->storage.size);
}

gsize
glfx_bitmap_measure (const GlfxBitmap *self, GlfxWindow cells)
{
  return get_tight_stride (self, cells) * GLFX_HEIGHT (cells);
}

static guint8 *
find_row (const GlfxBitmap *self, GlfxWindow cells, gint y)
{
  return self->data + (GLFX_TOP (cells) + y) * self->stride +
      (gsize) GLFX_LEFT (cells) * self->storage.size;
}

static gsize
count_row_bytes (const GlfxBitmap *self, GlfxWindow cells)
{
  const gsize size = self->storage.size;

  return MIN (cells.along[GLFX_X].end * size, self->row_size) - GLFX_LEFT (cells) * size;
}

/* Whether GL can step through the bitmap's own rows. GLES 2 has no setting for their length. */
static gboolean
suits_gl (const GlfxBitmap *self, GstGLContext *context, GlfxWindow cells)
{
  return count_row_bytes (self, cells) == (gsize) GLFX_WIDTH (cells) * self->storage.size &&
      (self->stride == get_tight_stride (self, cells) ||
          (!glfx_abilities_of (context)->is_gles2 &&
              self->stride % MAX (self->storage.size, 4) == 0));
}

static void
set_row_length (GstGLContext *context, GLenum setting, gsize length)
{
  if (!glfx_abilities_of (context)->is_gles2)
    context->gl_vtable->PixelStorei (setting, length);
}

static gsize
get_row_length (const GlfxBitmap *self)
{
  return self->stride / self->storage.size;
}

/* Copies @bytes into the buffer and leaves that bound. Returns their offset, as the pointer that
 * glTexSubImage2D() takes. */
static gconstpointer
append (GlfxPixelBuffer *self, const GstGLFuncs *gl, gconstpointer bytes, gsize size)
{
  if (!self->id)
    gl->GenBuffers (1, &self->id);
  gl->BindBuffer (PIXEL_UNPACK_BUFFER, self->id);
  /* glBufferData() orphans the old storage, so transfers that still read it are not disturbed. */
  if (self->used + size > self->capacity) {
    self->capacity += size;
    self->used = 0;
    gl->BufferData (PIXEL_UNPACK_BUFFER, self->capacity, NULL, GL_STREAM_DRAW);
  }

  const gsize offset = self->used;
  gl->BufferSubData (PIXEL_UNPACK_BUFFER, offset, size, bytes);
  self->used += GST_ROUND_UP_16 (size);
  return GSIZE_TO_POINTER (offset);
}

void
glfx_bitmap_upload (const GlfxBitmap *self, GstGLContext *context, guint texture, GlfxWindow cells,
    GlfxPixelBuffer *buffer)
{
  const GstGLFuncs *gl = context->gl_vtable;
  const gsize tight = get_tight_stride (self, cells), used = count_row_bytes (self, cells);
  /* The rows are packed together first if GL cannot step through them, or if over a quarter of what
   * went into a pixel buffer would be the gaps between them. */
  const gboolean gathers =
      !suits_gl (self, context, cells) || (buffer && 4 * tight < 3 * self->stride);

  if (glfx_window_is_empty (cells))
    return;

  g_autofree guint8 *gathered = gathers ? g_malloc0 (glfx_bitmap_measure (self, cells)) : NULL;
  for (gint y = 0; gathers && y < GLFX_HEIGHT (cells); y++)
    memcpy (gathered + y * tight, find_row (self, cells, y), used);

  gconstpointer texels = gathers ? gathered : find_row (self, cells, 0);
  if (buffer)
    texels = append (buffer, gl, texels,
        gathers ? glfx_bitmap_measure (self, cells)
                : (GLFX_HEIGHT (cells) - 1) * self->stride + used);
  set_row_length (context, UNPACK_ROW_LENGTH, gathers ? 0 : get_row_length (self));
  gl->BindTexture (GL_TEXTURE_2D, texture);
  gl->TexSubImage2D (GL_TEXTURE_2D, 0, GLFX_LEFT (cells), GLFX_TOP (cells), GLFX_WIDTH (cells),
      GLFX_HEIGHT (cells), self->storage.format, self->storage.type, texels);
  gl->BindTexture (GL_TEXTURE_2D, 0);
  set_row_length (context, UNPACK_ROW_LENGTH, 0);
  if (buffer)
    gl->BindBuffer (PIXEL_UNPACK_BUFFER, 0);
}

void
glfx_bitmap_take (const GlfxBitmap *self, GlfxWindow cells, const guint8 *texels)
{
  for (gint y = 0; y < GLFX_HEIGHT (cells); y++)
    memcpy (find_row (self, cells, y), texels + y * get_tight_stride (self, cells),
        count_row_bytes (self, cells));
}

void
glfx_bitmap_read (const GlfxBitmap *self, GstGLContext *context, GlfxWindow cells)
{
  if (glfx_window_is_empty (cells))
    return;

  g_autofree guint8 *tight =
      suits_gl (self, context, cells) ? NULL : g_malloc0 (glfx_bitmap_measure (self, cells));
  set_row_length (context, PACK_ROW_LENGTH, tight ? 0 : get_row_length (self));
  context->gl_vtable->ReadPixels (GLFX_LEFT (cells), GLFX_TOP (cells), GLFX_WIDTH (cells),
      GLFX_HEIGHT (cells), self->storage.format, self->storage.type,
      tight ? tight : find_row (self, cells, 0));
  set_row_length (context, PACK_ROW_LENGTH, 0);
  if (tight)
    glfx_bitmap_take (self, cells, tight);
}
