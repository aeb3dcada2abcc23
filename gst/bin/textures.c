#include "bin/textures.h"

#include <gst/gl/gstglfuncs.h>

#include "render/faults.h"
#include "render/texture.h"

/* What the wrapped planes borrow. They share it as a GRcBox. */
typedef struct {
  GstVideoFrame frame;
  GstBuffer *textures;
} Loan;

static void
loan_clear (gpointer data)
{
  Loan *loan = data;

  gst_video_frame_unmap (&loan->frame);
  gst_buffer_unref (loan->textures);
}

static void
loan_release (gpointer loan)
{
  g_atomic_rc_box_release_full (loan, loan_clear);
}

static GstGLMemory *
texture_at (GstBuffer *textures, guint plane)
{
  return GST_GL_MEMORY_CAST (gst_buffer_peek_memory (textures, plane));
}

/* GL reads rows that are aligned to 4 bytes and to a texel, and on GLES 2 only unpadded ones. */
static gboolean
is_readable (const GstVideoFrame *frame, guint plane, GstGLMemory *texture)
{
  GstGLContext *context = texture->mem.context;
  gint stride = GST_VIDEO_FRAME_PLANE_STRIDE (frame, plane);
  const GstMapInfo *map = &frame->map[frame->meta ? plane : 0];
  const guint8 *start = GST_VIDEO_FRAME_PLANE_DATA (frame, plane);
  GstGLFormat format;
  guint type;

  if (stride <= 0 ||
      (gsize) stride * gst_gl_memory_get_texture_height (texture) > map->size - (start - map->data))
    return FALSE;
  if (glfx_abilities_of (context)->is_gles2)
    return stride == GST_VIDEO_INFO_PLANE_STRIDE (&texture->info, plane);

  gst_gl_format_type_from_sized_gl_format (texture->tex_format, &format, &type);
  return stride % MAX (gst_gl_format_type_n_bytes (format, type), 4) == 0;
}

static GstMemory *
wrap_plane (Loan *loan, const GstVideoInfo *layout, guint plane)
{
  GstGLMemory *texture = texture_at (loan->textures, plane);
  /* The default allocator would copy the bytes into a buffer object. */
  g_autoptr (GstAllocator) allocator = gst_allocator_find (GST_GL_MEMORY_ALLOCATOR_NAME);
  GstGLVideoAllocationParams *params = gst_gl_video_allocation_params_new_wrapped_data (
      texture->mem.context, NULL, layout, plane, NULL, texture->tex_target, texture->tex_format,
      GST_VIDEO_FRAME_PLANE_DATA (&loan->frame, plane), NULL, NULL);

  params->parent.alloc_flags |= GST_GL_ALLOCATION_PARAMS_ALLOC_FLAG_WRAP_GPU_HANDLE;
  params->parent.gl_handle = GUINT_TO_POINTER (texture->tex_id);

  GstGLBaseMemory *memory =
      gst_gl_base_memory_alloc (GST_GL_BASE_MEMORY_ALLOCATOR (allocator), &params->parent);

  gst_gl_allocation_params_free (&params->parent);
  memory->user_data = g_atomic_rc_box_acquire (loan);
  memory->notify = loan_release;
  GST_MINI_OBJECT_FLAG_UNSET (memory, GST_GL_BASE_MEMORY_TRANSFER_NEED_DOWNLOAD);
  GST_MINI_OBJECT_FLAG_SET (memory, GST_MEMORY_FLAG_READONLY);
  return GST_MEMORY_CAST (memory);
}

typedef struct {
  Loan *loan;
  const GstVideoInfo *layout;
  GstBuffer *wrapped;
} Wrapping;

/* In any other thread, each plane would make its own trip to GL's. */
static void
wrap_planes (GstGLContext *context, gpointer data)
{
  const Wrapping *wrapping = data;

  for (guint i = 0; i < GST_VIDEO_INFO_N_PLANES (wrapping->layout); i++)
    gst_buffer_append_memory (wrapping->wrapped, wrap_plane (wrapping->loan, wrapping->layout, i));
}

GstBuffer *
glfx_textures_wrap (GstBuffer *frame, const GstVideoInfo *info, GstBuffer *textures)
{
  guint n_planes = GST_VIDEO_INFO_N_PLANES (info);
  GstVideoInfo layout = *info;
  GstVideoFrame mapped;

  if (!gst_video_frame_map (&mapped, info, frame, GST_MAP_READ))
    return NULL;

  /* Each plane becomes a memory of its own, with nothing between them. */
  layout.size = 0;
  for (guint i = 0; i < n_planes; i++) {
    if (!is_readable (&mapped, i, texture_at (textures, i))) {
      gst_video_frame_unmap (&mapped);
      return NULL;
    }
    layout.stride[i] = GST_VIDEO_FRAME_PLANE_STRIDE (&mapped, i);
    layout.offset[i] = layout.size;
    layout.size += gst_gl_get_plane_data_size (&layout, NULL, i);
  }

  Loan *loan = g_atomic_rc_box_new (Loan);
  GstBuffer *wrapped = gst_buffer_new ();

  *loan = (Loan){ mapped, gst_buffer_ref (textures) };
  gst_gl_context_thread_add (
      texture_at (textures, 0)->mem.context, wrap_planes, &(Wrapping){ loan, &layout, wrapped });
  loan_release (loan);
  gst_buffer_add_video_meta_full (wrapped, GST_VIDEO_FRAME_FLAG_NONE, GST_VIDEO_INFO_FORMAT (info),
      info->width, info->height, n_planes, layout.offset, layout.stride);
  return wrapped;
}

gboolean
glfx_textures_has_layout (GstBuffer *textures, const GstVideoInfo *info)
{
  const GstVideoMeta *meta = gst_buffer_get_video_meta (textures);

  for (guint i = 0; meta && i < meta->n_planes; i++) {
    if (meta->offset[i] != info->offset[i] || meta->stride[i] != info->stride[i])
      return FALSE;
  }
  return gst_buffer_get_size (textures) == info->size;
}

typedef struct {
  GstBuffer *from, *to;
  gboolean done;
} Copy;

static gboolean
needs_download (GstMemory *memory)
{
  return gst_is_gl_memory_pbo (memory) &&
      GST_MEMORY_FLAG_IS_SET (memory, GST_GL_BASE_MEMORY_TRANSFER_NEED_DOWNLOAD);
}

static void
start_download (GstGLContext *context, gpointer data)
{
  Copy *copy = data;

  glfx_faults_forget (context);
  for (guint i = 0; i < gst_buffer_n_memory (copy->from); i++) {
    GstMemory *memory = gst_buffer_peek_memory (copy->from, i);

    if (needs_download (memory))
      gst_gl_memory_pbo_download_transfer ((GstGLMemoryPBO *) memory);
  }
  copy->done = glfx_faults_check (context, NULL);
}

gboolean
glfx_textures_start_download (GstBuffer *textures)
{
  Copy copy = { textures };

  /* The software renderer's planes are in system memory already, which saves a trip to GL's thread.
   */
  for (guint i = 0; i < gst_buffer_n_memory (textures); i++) {
    if (needs_download (gst_buffer_peek_memory (textures, i))) {
      gst_gl_context_thread_add (texture_at (textures, 0)->mem.context, start_download, &copy);
      return copy.done;
    }
  }
  return TRUE;
}

/* gst_gl_memory_copy_teximage() would take both textures to have the same target. */
static gboolean
copy_plane (GstGLContext *context, GstGLMemory *from, GstGLMemory *to)
{
  const GstGLFuncs *gl = context->gl_vtable;
  GLenum target = gst_gl_texture_target_to_gl (to->tex_target);
  GstMapInfo read, written;

  if (!gst_memory_map (GST_MEMORY_CAST (from), &read, GST_MAP_READ | GST_MAP_GL))
    return FALSE;

  gboolean done = gst_memory_map (GST_MEMORY_CAST (to), &written, GST_MAP_WRITE | GST_MAP_GL);

  if (done) {
    gl->FramebufferTexture2D (GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0,
        gst_gl_texture_target_to_gl (from->tex_target), from->tex_id, 0);
    done = gst_gl_context_check_framebuffer_status (context, GL_FRAMEBUFFER);
    gl->BindTexture (target, to->tex_id);
    gl->CopyTexSubImage2D (target, 0, 0, 0, 0, 0, gst_gl_memory_get_texture_width (to),
        gst_gl_memory_get_texture_height (to));
    gl->BindTexture (target, 0);
    gst_memory_unmap (written.memory, &written);
  }
  gst_memory_unmap (read.memory, &read);
  return done;
}

static void
copy_planes (GstGLContext *context, gpointer data)
{
  Copy *copy = data;
  GstGLSyncMeta *sync = gst_buffer_get_gl_sync_meta (copy->to);
  const GstGLFuncs *gl = context->gl_vtable;
  GLuint framebuffer;

  glfx_faults_forget (context);
  gl->GenFramebuffers (1, &framebuffer);
  gl->BindFramebuffer (GL_FRAMEBUFFER, framebuffer);
  for (guint i = 0; i < gst_buffer_n_memory (copy->to) && copy->done; i++)
    copy->done = copy_plane (context, texture_at (copy->from, i), texture_at (copy->to, i));
  gl->BindFramebuffer (GL_FRAMEBUFFER, 0);
  gl->DeleteFramebuffers (1, &framebuffer);
  copy->done &= glfx_faults_check (context, NULL);
  if (sync)
    gst_gl_sync_meta_set_sync_point (sync, context);
}

gboolean
glfx_textures_copy (GstGLContext *context, GstBuffer *from, GstBuffer *to)
{
  Copy copy = { from, to, TRUE };

  gst_gl_context_thread_add (context, copy_planes, &copy);
  return copy.done;
}
