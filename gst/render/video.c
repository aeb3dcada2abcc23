#include "render/video.h"

#include <gst/gl/gstglfuncs.h>

#include "render/draw.h"

static GlfxComponent
get_first_component (const GstVideoInfo *info, guint plane)
{
  guint component = 0;

  while (info->finfo->plane[component] != plane)
    component++;
  return glfx_format_get_component (info, component);
}

static GlfxGrid
get_grid (const GstVideoInfo *info, guint plane, guint channels)
{
  const GlfxComponent component = get_first_component (info, plane);
  const GlfxRect frame = { .max = { info->width, info->height } };

  return glfx_grid_cover (
      frame, (gdouble) channels * component.block_width / component.stride, component.block_height);
}

static gint
get_stride (const GstGLMemory *memory)
{
  return GST_VIDEO_INFO_PLANE_STRIDE (&memory->info, memory->plane);
}

static gboolean
should_pack (const GlfxVideo *video, GstGLMemory *memory, GstMapFlags access)
{
  const gboolean in_system_memory =
      GST_MEMORY_FLAG_IS_SET (memory, GST_GL_BASE_MEMORY_TRANSFER_NEED_UPLOAD);

  return video->canvas->packing && !GST_VIDEO_INFO_IS_RGB (video->info) &&
      GST_VIDEO_INFO_COMP_DEPTH (video->info, 0) == 8 &&
      get_stride (memory) % GLFX_PACKED_CHANNELS == 0 && memory->valign.padding_left == 0 &&
      memory->valign.padding_top == 0 && (access == GST_MAP_WRITE || in_system_memory);
}

static void
lay_stand_in (GlfxVideo *video, guint index, GlfxStorage storage, guint channels)
{
  GlfxPlane *plane = &video->planes[index];
  const gint stride = get_stride (GST_GL_MEMORY_CAST (plane->map.memory));
  const GlfxGrid grid = get_grid (video->info, index, channels);
  GlfxGrid with_padding = grid;

  with_padding.count[GLFX_X] = GST_ROUND_UP_N (stride, channels) / channels;
  const GlfxPicture *blank = glfx_picture_new_blank (video->canvas, storage, with_padding, TRUE);

  plane->channels = channels;
  plane->texels = glfx_picture_new_stored (video->canvas, &blank->texture, grid);
  plane->texels->lease = blank->lease;
}

static void
open_packed (GlfxVideo *video, guint index)
{
  GstGLContext *context = video->canvas->context;
  const GstGLFuncs *gl = context->gl_vtable;
  const GlfxPlane *plane = &video->planes[index];

  lay_stand_in (video, index, glfx_abilities_of (context)->bytes, GLFX_PACKED_CHANNELS);
  if (plane->texels->lease && plane->map.flags & GST_MAP_READ) {
    const GlfxTexture *texture = &plane->texels->texture;

    gl->BindTexture (GL_TEXTURE_2D, texture->id);
    gl->TexSubImage2D (GL_TEXTURE_2D, 0, 0, 0, texture->width, texture->height, GL_RGBA,
        GL_UNSIGNED_BYTE, plane->map.data);
    gl->BindTexture (GL_TEXTURE_2D, 0);
  }
}

void
glfx_video_widen (GlfxVideo *video, guint index)
{
  lay_stand_in (video, index, video->canvas->abilities->floats, GLFX_WIDE_CHANNELS);
}

static void
read_back (const GlfxPlane *plane)
{
  GlfxCanvas *canvas = plane->texels->canvas;
  const GlfxTexture *texture = &plane->texels->texture;
  const gsize stride = get_stride (GST_GL_MEMORY_CAST (plane->map.memory));
  const gsize row_size = texture->width * plane->channels;

  if (!glfx_canvas_aim (canvas, texture, texture->width, texture->height))
    return;

  /* Rows of wide texels can be longer than the plane's. */
  g_autofree guint8 *rows = row_size > stride ? g_malloc_n (texture->height, row_size) : NULL;

  canvas->context->gl_vtable->ReadPixels (0, 0, texture->width, texture->height, GL_RGBA,
      plane->channels == GLFX_WIDE_CHANNELS ? GL_FLOAT : GL_UNSIGNED_BYTE,
      rows ? rows : plane->map.data);
  for (gint y = 0; rows && y < texture->height; y++)
    memcpy (plane->map.data + y * stride, rows + y * row_size, stride);
}

static void
open_texture (GlfxVideo *video, guint index, GstGLMemory *memory)
{
  GlfxPlane *plane = &video->planes[index];
  const GlfxTexture texture = { memory->tex_id, memory->tex_width,
    gst_gl_memory_get_texture_height (memory), .shared = TRUE };

  plane->channels = get_first_component (video->info, index).stride;
  plane->luminance_alpha = memory->tex_format == GST_GL_LUMINANCE_ALPHA;
  plane->texels = glfx_picture_new_stored (
      video->canvas, &texture, get_grid (video->info, index, plane->channels));

  /* A tiled GPU would otherwise load what the texture held. */
  if (plane->map.flags & GST_MAP_WRITE && !video->canvas->software &&
      glfx_canvas_aim (video->canvas, &texture, 1, 1))
    glfx_canvas_wipe (video->canvas);
}

static gboolean
open_plane (GlfxVideo *video, guint index, GstBuffer *buffer, GstMapFlags access)
{
  GstMemory *memory = gst_buffer_peek_memory (buffer, index);
  GlfxPlane *plane = &video->planes[index];

  if (!gst_is_gl_memory (memory))
    return FALSE;

  GstGLMemory *gl_memory = GST_GL_MEMORY_CAST (memory);
  plane->packed = should_pack (video, gl_memory, access);
  if (!gst_memory_map (memory, &plane->map, plane->packed ? access : access | GST_MAP_GL))
    return FALSE;

  if (plane->packed)
    open_packed (video, index);
  else
    open_texture (video, index, gl_memory);
  return TRUE;
}

gboolean
glfx_video_open (GlfxVideo *video, GlfxCanvas *canvas, const GstVideoInfo *info, GstBuffer *buffer,
    GstMapFlags access)
{
  *video = (GlfxVideo){ .canvas = canvas, .info = info };

  for (; video->n_planes < GST_VIDEO_INFO_N_PLANES (info); video->n_planes++) {
    if (video->n_planes >= gst_buffer_n_memory (buffer) ||
        !open_plane (video, video->n_planes, buffer, access)) {
      glfx_canvas_fail (canvas,
          g_error_new (GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_FAILED,
              "Plane %u of a frame is not in GL memory that can be mapped", video->n_planes));
      return FALSE;
    }
  }
  if (access == GST_MAP_READ)
    video->picture = glfx_video_decode (video, glfx_format_get_decoding (info));
  return TRUE;
}

void
glfx_video_close (GlfxVideo *video)
{
  while (video->n_planes > 0) {
    GlfxPlane *plane = &video->planes[--video->n_planes];

    if (plane->packed && plane->map.flags & GST_MAP_WRITE)
      read_back (plane);
    gst_memory_unmap (plane->map.memory, &plane->map);
  }
}
