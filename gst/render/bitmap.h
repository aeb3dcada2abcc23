/* Moves texels between system memory and GL. All of it runs in the GL thread. */
#pragma once

#include "render/geometry.h"
#include "render/texture.h"

/* The texels of a whole texture, in system memory. */
typedef struct {
  guint8 *data;
  gsize stride;
  /* The bytes of a row that may be touched. The last texel of a row may reach beyond them. */
  gsize row_size;
  GlfxStorage storage;
} GlfxBitmap;

/* A pixel buffer object, which a GPU copies from and to while the CPU goes on. With client memory,
 * the driver has to finish the copy before it returns. A zeroed struct is empty. */
typedef struct {
  guint id;
  gsize capacity;
  /* The bytes in use. Set it to 0 once the contents are no longer needed. */
  gsize used;
} GlfxPixelBuffer;

void glfx_pixel_buffer_clear (GlfxPixelBuffer *self, GstGLContext *context);

/* Fills @cells of @texture, through @buffer unless that is NULL. */
void glfx_bitmap_upload (const GlfxBitmap *self, GstGLContext *context, guint texture,
    GlfxWindow cells, GlfxPixelBuffer *buffer);
/* Reads @cells of the bound framebuffer, and waits for them. */
void glfx_bitmap_read (const GlfxBitmap *self, GstGLContext *context, GlfxWindow cells);

/* The bytes that @cells take in GL's default layout, whose rows are padded to a multiple of 4. */
gsize glfx_bitmap_measure (const GlfxBitmap *self, GlfxWindow cells);
/* Copies @cells into the bitmap from that layout. */
void glfx_bitmap_take (const GlfxBitmap *self, GlfxWindow cells, const guint8 *texels);
