#include "render/video/video.h"

#include "render/video/download.h"

gboolean
glfx_buffer_has_textures (GstBuffer *buffer, const GstVideoInfo *info, GstGLContext *context)
{
  gboolean has_all = gst_buffer_n_memory (buffer) >= GST_VIDEO_INFO_N_PLANES (info);

  for (guint i = 0; has_all && i < GST_VIDEO_INFO_N_PLANES (info); i++) {
    GstMemory *memory = gst_buffer_peek_memory (buffer, i);

    has_all = gst_is_gl_memory (memory) &&
        gst_gl_context_can_share (context, GST_GL_BASE_MEMORY_CAST (memory)->context);
  }
  return has_all;
}

GlfxPlane
glfx_video_stage_plane (const GlfxVideo *video, guint index, guint channels, gboolean is_read)
{
  GlfxCanvas *canvas = video->space->canvas;
  const GlfxStorage own = glfx_storage_for_plane (canvas->context, video->info, index);
  GlfxPlane plane = { .layout = video->planes[index].layout, .packed = channels > 0 };
  const GlfxGrid own_grid = glfx_plane_get_grid (&plane, video->space, plane.layout.stride);

  plane.channels = plane.packed ? channels : plane.layout.stride;
  plane.bitmap = (GlfxBitmap){ video->frame.data[index], video->frame.info.stride[index],
    (gsize) own_grid.count[GLFX_X] * own.size,
    channels == GLFX_WIDE_CHANNELS ? canvas->abilities->floats
        : plane.packed             ? canvas->abilities->bytes
                                   : own };
  plane.luminance_alpha = plane.bitmap.storage.format == GL_LUMINANCE_ALPHA;

  const GlfxGrid grid = glfx_plane_get_grid (&plane, video->space, plane.channels);
  const GlfxPicture *blank = glfx_picture_borrow (video->space, plane.bitmap.storage, grid, TRUE);
  /* A plane never moves, so it gets a picture without the borrowed one's shifting and cropping. */
  plane.texels = glfx_picture_new_stored (video->space, &blank->texture, grid);
  plane.texels->lease = blank->lease;
  plane.texels->is_plane = TRUE;
  if (is_read && blank->lease)
    glfx_canvas_upload_on_use (canvas, blank->texture.id, &plane.bitmap, grid, &video->needed);
  return plane;
}

void
glfx_video_download (const GlfxVideo *video, GlfxRect rect)
{
  GlfxCanvas *canvas = video->space->canvas;

  for (const GlfxPlane *plane = video->planes; plane < video->planes + video->n_planes; plane++) {
    const GlfxWindow cells = glfx_grid_find_cells (plane->texels->grid, rect);

    if (!plane->bitmap.data || !glfx_canvas_set_target (canvas, &plane->texels->texture, 1, 1))
      return;
    if (canvas->streams && glfx_download_can_fill (video->frame.buffer))
      glfx_download_start (video->frame.buffer, &plane->bitmap, cells);
    else
      glfx_bitmap_read (&plane->bitmap, canvas->context, cells);
  }
}

static gboolean
open_texture (GlfxVideo *video, guint index, GstMemory *memory, GstMapFlags access)
{
  GstGLMemory *gl_memory = GST_GL_MEMORY_CAST (memory);
  GlfxCanvas *canvas = video->space->canvas;
  GlfxPlane *plane = &video->planes[index];
  const GlfxTexture texture = { gl_memory->tex_id, gl_memory->tex_width,
    gst_gl_memory_get_texture_height (gl_memory), .shared = TRUE };

  if (!gst_memory_map (memory, &video->texture_maps[index], access))
    return FALSE;
  plane->channels = plane->layout.stride;
  plane->luminance_alpha = gl_memory->tex_format == GST_GL_LUMINANCE_ALPHA;
  plane->texels = glfx_picture_new_stored (
      video->space, &texture, glfx_plane_get_grid (plane, video->space, plane->channels));

  /* A tiled GPU would otherwise load what the texture held. */
  if (access & GST_MAP_WRITE && !canvas->software)
    glfx_canvas_clear (canvas, &texture);
  return TRUE;
}

static void
close_video (gpointer data)
{
  GlfxVideo *video = data;

  for (guint i = 0; i < video->n_planes; i++) {
    if (video->texture_maps[i].memory)
      gst_memory_unmap (video->texture_maps[i].memory, &video->texture_maps[i]);
  }
  if (video->frame.buffer)
    gst_video_frame_unmap (&video->frame);
  g_free (video);
}

GstMapFlags
glfx_buffer_choose_reading (GstBuffer *buffer, const GlfxCanvas *canvas)
{
  gboolean has_bytes = TRUE;

  for (guint i = 0; i < gst_buffer_n_memory (buffer); i++)
    has_bytes &= !GST_MEMORY_FLAG_IS_SET (
        gst_buffer_peek_memory (buffer, i), GST_GL_BASE_MEMORY_TRANSFER_NEED_DOWNLOAD);
  return canvas->packing && has_bytes ? 0 : GST_MAP_GL;
}

static gboolean
open_planes (GlfxVideo *video, GstBuffer *buffer, GstMapFlags access)
{
  GlfxCanvas *canvas = video->space->canvas;
  const gboolean has_textures = glfx_buffer_has_textures (buffer, video->info, canvas->context) &&
      GST_GL_MEMORY_CAST (gst_buffer_peek_memory (buffer, 0))->tex_target ==
          GST_GL_TEXTURE_TARGET_2D;
  GstGLSyncMeta *sync = gst_buffer_get_gl_sync_meta (buffer);

  if (has_textures && sync && access & GST_MAP_READ)
    gst_gl_sync_meta_wait (sync, canvas->context);
  if (!(has_textures && access & GST_MAP_GL) &&
      !gst_video_frame_map (&video->frame, video->info, buffer,
          (access & GST_MAP_READWRITE) | GST_VIDEO_FRAME_MAP_FLAG_NO_REF)) {
    video->frame.buffer = NULL;
    return FALSE;
  }

  const guint channels = glfx_video_choose_packing (canvas, video->info);
  for (guint i = 0; i < video->n_planes; i++) {
    video->planes[i].layout =
        glfx_format_get_component (video->info, glfx_format_get_first_component (video->info, i));
    if (!video->frame.buffer &&
        !open_texture (video, i, gst_buffer_peek_memory (buffer, i), access))
      return FALSE;
    if (video->frame.buffer && access & GST_MAP_READ)
      video->planes[i] = glfx_video_stage_plane (video, i, channels, TRUE);
  }
  return TRUE;
}

static GlfxPicture *
show_decoded (const GlfxPicture *self)
{
  return self->inputs[0];
}

GlfxPicture *
glfx_video_show (const GlfxVideo *video, GlfxNodeKind kind)
{
  const GlfxColourMap map = kind == GLFX_NODE_GREY_VIDEO
      ? glfx_format_get_luma_decoding (video->info)
      : glfx_format_get_decoding (video->info);

  return glfx_picture_new_node (
      kind, video->space, (GlfxNode){ show_decoded }, glfx_video_decode (video, map), NULL);
}

GlfxVideo *
glfx_video_open (
    GlfxCanvas *canvas, const GstVideoInfo *info, GstBuffer *buffer, GstMapFlags access)
{
  const GlfxSpace *space = glfx_space_new (canvas, info);
  GlfxVideo *video = glfx_canvas_adopt (canvas, g_new (GlfxVideo, 1), close_video);

  *video = (GlfxVideo){ space, info, .n_planes = GST_VIDEO_INFO_N_PLANES (info),
    .needed = space->frame };
  if (open_planes (video, buffer, access))
    return video;
  glfx_canvas_fail (canvas,
      g_error_new_literal (
          GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_FAILED, "A frame cannot be mapped"));
  return NULL;
}
