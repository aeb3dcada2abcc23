#include "render/video/download.h"

#include <gst/gl/gstglfuncs.h>

#define MEMORY_TYPE "GlfxDownload"
/* As much as any vector unit wants. */
#define ALIGNMENT 64

/* GLES2's headers lack these. */
enum {
  PIXEL_PACK_BUFFER = 0x88EB,
  STREAM_READ = 0x88E1,
  MAP_READ_BIT = 1,
};

typedef struct {
  GlfxBitmap plane;
  GlfxWindow cells;
  gsize offset;
} Copy;

typedef struct {
  GstMemory parent;
  /* The rest is unused in a memory that shares another's bytes. */
  guint8 *data;
  GlfxPixelBuffer buffer;
  Copy copies[GST_VIDEO_MAX_PLANES];
  /* The copies that have yet to reach `data`. It is atomic, and stays above 0 if they fail. */
  gint n_copies;
} Memory;

G_DECLARE_FINAL_TYPE (
    GlfxDownloadAllocator, glfx_download_allocator, GLFX, DOWNLOAD_ALLOCATOR, GstAllocator)

struct _GlfxDownloadAllocator {
  GstAllocator parent;
  GstGLContext *context;
};

G_DEFINE_TYPE (GlfxDownloadAllocator, glfx_download_allocator, GST_TYPE_ALLOCATOR)

static Memory *
get_owner (GstMemory *memory)
{
  return (Memory *) (memory->parent ? memory->parent : memory);
}

static GstGLContext *
get_context (const Memory *self)
{
  return GLFX_DOWNLOAD_ALLOCATOR (self->parent.allocator)->context;
}

static void
finish (GstGLContext *context, gpointer data)
{
  const GstGLFuncs *gl = context->gl_vtable;
  Memory *self = data;

  /* Another reader may have been first. */
  if (self->n_copies == 0)
    return;
  gl->BindBuffer (PIXEL_PACK_BUFFER, self->buffer.id);

  const guint8 *texels = gl->MapBufferRange (PIXEL_PACK_BUFFER, 0, self->buffer.used, MAP_READ_BIT);
  for (gint i = 0; texels && i < self->n_copies; i++)
    glfx_bitmap_take (
        &self->copies[i].plane, self->copies[i].cells, texels + self->copies[i].offset);
  if (texels && gl->UnmapBuffer (PIXEL_PACK_BUFFER))
    g_atomic_int_set (&self->n_copies, 0);
  gl->BindBuffer (PIXEL_PACK_BUFFER, 0);
}

static gpointer
map (GstMemory *memory, gsize size, GstMapFlags flags)
{
  Memory *self = get_owner (memory);

  if (g_atomic_int_get (&self->n_copies) > 0)
    gst_gl_context_thread_add (get_context (self), finish, self);
  return g_atomic_int_get (&self->n_copies) == 0 ? self->data : NULL;
}

static void
unmap (GstMemory *memory)
{
}

static GstMemory *
share (GstMemory *memory, gssize offset, gssize size)
{
  Memory *part = g_new0 (Memory, 1);

  gst_memory_init (&part->parent, GST_MEMORY_FLAG_READONLY, memory->allocator,
      &get_owner (memory)->parent, memory->maxsize, memory->align, memory->offset + offset,
      size < 0 ? memory->size - offset : (gsize) size);
  return &part->parent;
}

static GstMemory *
allocate (GstAllocator *allocator, gsize size, GstAllocationParams *params)
{
  Memory *self = g_new0 (Memory, 1);

  gst_memory_init (&self->parent, params->flags, allocator, NULL, size, ALIGNMENT - 1, 0, size);
  self->data = g_aligned_alloc0 (1, size, ALIGNMENT);
  return &self->parent;
}

static void
delete_buffer (GstGLContext *context, gpointer buffer)
{
  glfx_pixel_buffer_clear (buffer, context);
}

static void
free_memory (GstAllocator *allocator, GstMemory *memory)
{
  Memory *self = (Memory *) memory;

  if (self->buffer.id)
    gst_gl_context_thread_add (get_context (self), delete_buffer, &self->buffer);
  g_aligned_free (self->data);
  g_free (self);
}

static void
finalize (GObject *object)
{
  gst_object_unref (GLFX_DOWNLOAD_ALLOCATOR (object)->context);
  G_OBJECT_CLASS (glfx_download_allocator_parent_class)->finalize (object);
}

static void
glfx_download_allocator_class_init (GlfxDownloadAllocatorClass *class)
{
  G_OBJECT_CLASS (class)->finalize = finalize;
  GST_ALLOCATOR_CLASS (class)->alloc = allocate;
  GST_ALLOCATOR_CLASS (class)->free = free_memory;
}

static void
glfx_download_allocator_init (GlfxDownloadAllocator *self)
{
  self->parent.mem_type = MEMORY_TYPE;
  self->parent.mem_map = map;
  self->parent.mem_unmap = unmap;
  self->parent.mem_share = share;
  /* A copy of a frame is then made in plain memory. */
  GST_OBJECT_FLAG_SET (self, GST_ALLOCATOR_FLAG_CUSTOM_ALLOC);
}

GstBufferPool *
glfx_download_pool_new (GstGLContext *context, GstCaps *caps)
{
  g_autoptr (GstBufferPool) pool = gst_video_buffer_pool_new ();
  g_autoptr (GstAllocator) allocator =
      gst_object_ref_sink (g_object_new (glfx_download_allocator_get_type (), NULL));
  GstStructure *config = gst_buffer_pool_get_config (pool);
  GstVideoInfo info;

  GLFX_DOWNLOAD_ALLOCATOR (allocator)->context = gst_object_ref (context);
  gst_video_info_from_caps (&info, caps);
  gst_buffer_pool_config_set_params (config, caps, info.size, 0, 0);
  gst_buffer_pool_config_set_allocator (config, allocator, NULL);
  gst_buffer_pool_config_add_option (config, GST_BUFFER_POOL_OPTION_VIDEO_META);
  return gst_buffer_pool_set_config (pool, config) && gst_buffer_pool_set_active (pool, TRUE)
      ? g_steal_pointer (&pool)
      : NULL;
}

GstFlowReturn
glfx_download_pool_acquire (GstBufferPool *pool, GstBuffer **frame)
{
  const GstFlowReturn flow = gst_buffer_pool_acquire_buffer (pool, frame, NULL);

  if (flow == GST_FLOW_OK)
    g_atomic_int_set (&get_owner (gst_buffer_peek_memory (*frame, 0))->n_copies, 0);
  return flow;
}

gboolean
glfx_download_can_fill (GstBuffer *frame)
{
  return gst_memory_is_type (gst_buffer_peek_memory (frame, 0), MEMORY_TYPE);
}

void
glfx_download_start (GstBuffer *frame, const GlfxBitmap *plane, GlfxWindow cells)
{
  Memory *self = get_owner (gst_buffer_peek_memory (frame, 0));
  const GstGLFuncs *gl = get_context (self)->gl_vtable;
  GlfxPixelBuffer *buffer = &self->buffer;

  if (glfx_window_is_empty (cells))
    return;
  if (self->n_copies == 0)
    buffer->used = 0;
  if (!buffer->id)
    gl->GenBuffers (1, &buffer->id);
  gl->BindBuffer (PIXEL_PACK_BUFFER, buffer->id);
  /* GL pads rows as GStreamer does, so the frame's size is enough, plus each plane's alignment. */
  if (buffer->capacity == 0) {
    buffer->capacity = self->parent.maxsize + GST_VIDEO_MAX_PLANES * ALIGNMENT;
    gl->BufferData (PIXEL_PACK_BUFFER, buffer->capacity, NULL, STREAM_READ);
  }
  gl->ReadPixels (GLFX_LEFT (cells), GLFX_TOP (cells), GLFX_WIDTH (cells), GLFX_HEIGHT (cells),
      plane->storage.format, plane->storage.type, GSIZE_TO_POINTER (buffer->used));
  gl->BindBuffer (PIXEL_PACK_BUFFER, 0);
  /* Without this, the GPU might not start until the frame is asked for. */
  gl->Flush ();
  self->copies[self->n_copies] = (Copy){ *plane, cells, buffer->used };
  buffer->used += GST_ROUND_UP_N (glfx_bitmap_measure (plane, cells), ALIGNMENT);
  g_atomic_int_inc (&self->n_copies);
}
