#include "render/software/packed.h"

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

void
glfx_plane_pack (GlfxPlane *plane, const GlfxSpace *space, GlfxGrid grid, guint channels)
{
  const GlfxAbilities *abilities = space->canvas->abilities;

  GlfxGrid with_padding = grid;

  with_padding.count[GLFX_X] =
      GST_ROUND_UP_N (get_stride (GST_GL_MEMORY_CAST (plane->map.memory)), channels) / channels;

  const GlfxPicture *blank = glfx_picture_new_blank (space,
      channels == GLFX_WIDE_CHANNELS ? abilities->floats : abilities->bytes, with_padding, TRUE);
  const GlfxTexture *texture = &blank->texture;
  plane->channels = channels;
  plane->texels = glfx_picture_new_stored (space, texture, grid);
  plane->texels->lease = blank->lease;
  if (blank->lease && plane->map.flags & GST_MAP_READ)
    glfx_texture_upload (texture, space->canvas->context, GL_UNSIGNED_BYTE, plane->map.data);
}

void
glfx_plane_read_back (const GlfxPlane *plane)
{
  GlfxCanvas *canvas = plane->texels->space->canvas;
  const GlfxTexture *texture = &plane->texels->texture;
  const gsize stride = get_stride (GST_GL_MEMORY_CAST (plane->map.memory));
  const gsize row_size = texture->width * plane->channels;

  if (!glfx_canvas_set_target (canvas, texture, texture->width, texture->height))
    return;

  /* Rows of wide texels can be longer than the plane's. */
  g_autofree guint8 *rows = row_size > stride ? g_malloc_n (texture->height, row_size) : NULL;

  canvas->context->gl_vtable->ReadPixels (0, 0, texture->width, texture->height, GL_RGBA,
      plane->channels == GLFX_WIDE_CHANNELS ? GL_FLOAT : GL_UNSIGNED_BYTE,
      rows ? rows : plane->map.data);
  for (gint y = 0; rows && y < texture->height; y++)
    memcpy (plane->map.data + y * stride, rows + y * row_size, stride);
}
