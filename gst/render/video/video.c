#include "render/video/video.h"

#include "render/llvmpipe/packed.h"

static void
open_texture (GlfxVideo *video, guint index, GstGLMemory *memory)
{
  GlfxPlane *plane = &video->planes[index];
  const GlfxTexture texture = { memory->tex_id, memory->tex_width,
    gst_gl_memory_get_texture_height (memory), .shared = TRUE };

  plane->channels = plane->layout.stride;
  plane->luminance_alpha = memory->tex_format == GST_GL_LUMINANCE_ALPHA;
  plane->texels = glfx_picture_new_stored (
      video->space, &texture, glfx_plane_get_grid (plane, video->space, plane->channels));

  /* A tiled GPU would otherwise load what the texture held. */
  if (plane->map.flags & GST_MAP_WRITE && !video->space->canvas->software &&
      glfx_canvas_set_target (video->space->canvas, &texture, 1, 1))
    glfx_canvas_clear (video->space->canvas);
}

static gboolean
open_plane (GlfxVideo *video, guint index, GstBuffer *buffer, GstMapFlags access)
{
  GstMemory *memory = gst_buffer_peek_memory (buffer, index);
  GlfxPlane *plane = &video->planes[index];

  if (!gst_is_gl_memory (memory))
    return FALSE;

  GstGLMemory *gl_memory = GST_GL_MEMORY_CAST (memory);
  plane->layout =
      glfx_format_get_component (video->info, glfx_format_get_first_component (video->info, index));
  plane->packed = glfx_plane_should_pack (video->space->canvas, gl_memory, access);
  if (!gst_memory_map (memory, &plane->map, plane->packed ? access : access | GST_MAP_GL))
    return FALSE;

  if (plane->packed)
    glfx_plane_pack (plane, video->space, GLFX_PACKED_CHANNELS);
  else
    open_texture (video, index, gl_memory);
  return TRUE;
}

gboolean
glfx_video_open (GlfxVideo *video, GlfxCanvas *canvas, const GstVideoInfo *info, GstBuffer *buffer,
    GstMapFlags access)
{
  *video = (GlfxVideo){ glfx_space_new (canvas, info), info };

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
      glfx_plane_read_back (plane);
    gst_memory_unmap (plane->map.memory, &plane->map);
  }
}

gboolean
glfx_video_is_packed (const GlfxVideo *video)
{
  gboolean packed = TRUE;

  for (guint i = 0; i < video->n_planes; i++)
    packed &= video->planes[i].packed;
  return packed;
}
