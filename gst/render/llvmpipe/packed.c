#include "render/llvmpipe/packed.h"

#include "render/llvmpipe/anchor.h"
#include "shaders.h"

static gint
get_stride (const GstGLMemory *memory)
{
  return GST_VIDEO_INFO_PLANE_STRIDE (&memory->info, memory->plane);
}

gboolean
glfx_plane_should_pack (const GlfxCanvas *canvas, GstGLMemory *memory, GstMapFlags access)
{
  const gboolean in_system_memory =
      GST_MEMORY_FLAG_IS_SET (memory, GST_GL_BASE_MEMORY_TRANSFER_NEED_UPLOAD);

  return canvas->packing && !GST_VIDEO_INFO_IS_RGB (&memory->info) &&
      GST_VIDEO_INFO_COMP_DEPTH (&memory->info, 0) == 8 &&
      get_stride (memory) % GLFX_PACKED_CHANNELS == 0 && memory->valign.padding_left == 0 &&
      memory->valign.padding_top == 0 && (access == GST_MAP_WRITE || in_system_memory);
}

/* GL does not promise that the bits of a NaN survive, but llvmpipe keeps them. */
gboolean
glfx_plane_can_widen (const GlfxPlane *plane)
{
  const GlfxCanvas *canvas = plane->texels->space->canvas;

  return plane->packed && plane->map.data && canvas->storage.type == GL_FLOAT &&
      canvas->abilities->loops && canvas->is_llvmpipe && G_BYTE_ORDER == G_LITTLE_ENDIAN;
}

static void
copy_rows (guint8 *to, gsize to_stride, const guint8 *from, gsize from_stride, gint n_rows)
{
  for (gint y = 0; y < n_rows; y++)
    memcpy (to + y * to_stride, from + y * from_stride, MIN (to_stride, from_stride));
}

/* The plane's memory, or else a stand-in for it if the texture's rows are longer. */
static guint8 *
get_rows (const GlfxPlane *plane, gsize stride)
{
  const GlfxTexture *texture = &plane->texels->texture;
  const gsize row_size = texture->width * plane->channels;

  if (row_size == stride)
    return plane->map.data;

  guint8 *rows = g_malloc0_n (texture->height, row_size);
  g_ptr_array_add (plane->texels->space->canvas->arena, rows);
  return rows;
}

static guint
get_type (const GlfxPlane *plane)
{
  return plane->channels == GLFX_WIDE_CHANNELS ? GL_FLOAT : GL_UNSIGNED_BYTE;
}

static void
upload (const GlfxPlane *plane)
{
  const GlfxTexture *texture = &plane->texels->texture;
  const gsize stride = get_stride (GST_GL_MEMORY_CAST (plane->map.memory));
  guint8 *rows = get_rows (plane, stride);

  if (rows != plane->map.data)
    copy_rows (rows, texture->width * plane->channels, plane->map.data, stride, texture->height);
  glfx_canvas_upload_on_use (plane->texels->space->canvas, texture, get_type (plane), rows);
}

void
glfx_plane_pack (GlfxPlane *plane, const GlfxSpace *space, guint channels)
{
  const GlfxAbilities *abilities = space->canvas->abilities;
  const GlfxGrid grid = glfx_plane_get_grid (plane, space, channels);
  GlfxGrid with_padding = grid;

  with_padding.count[GLFX_X] =
      GST_ROUND_UP_N (get_stride (GST_GL_MEMORY_CAST (plane->map.memory)), channels) / channels;

  const GlfxPicture *blank = glfx_picture_new_blank (space,
      channels == GLFX_WIDE_CHANNELS ? abilities->floats : abilities->bytes, with_padding, TRUE);
  plane->channels = channels;
  plane->texels = glfx_picture_new_stored (space, &blank->texture, grid);
  plane->texels->lease = blank->lease;
  if (blank->lease && plane->map.flags & GST_MAP_READ)
    upload (plane);
}

void
glfx_plane_read_back (const GlfxPlane *plane)
{
  GlfxCanvas *canvas = plane->texels->space->canvas;
  const GlfxTexture *texture = &plane->texels->texture;
  const gsize stride = get_stride (GST_GL_MEMORY_CAST (plane->map.memory));

  if (!glfx_canvas_set_target (canvas, texture, texture->width, texture->height))
    return;

  guint8 *rows = get_rows (plane, stride);
  canvas->context->gl_vtable->ReadPixels (
      0, 0, texture->width, texture->height, GL_RGBA, get_type (plane), rows);
  if (rows != plane->map.data)
    copy_rows (plane->map.data, stride, rows, texture->width * plane->channels, texture->height);
}

GlfxPicture *
glfx_plane_widen (const GlfxPlane *plane, GlfxPicture *texels)
{
  GlfxPicture *wide = glfx_picture_new (texels->space, glfx_widen_glsl, NULL);

  glfx_picture_set_texels (wide, "words", texels);
  glfx_picture_set_uniform (wide, "word", GLFX_FLOATS (plane->texels->grid.step[GLFX_X]));
  wide->fixed = TRUE;
  /* Not sooner: a part that does not fit the pass is drawn on its own, in narrow texels. */
  wide->inputs[0] = glfx_picture_anchor (
      texels, plane->texels->grid.step[GLFX_X] * GLFX_WIDE_CHANNELS / GLFX_PACKED_CHANNELS);
  return wide;
}
