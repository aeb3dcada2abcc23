#include "render/canvas.h"

#include "compat/quirks.h"
#include "glsl/snippet.h"
#include "render/canary.h"
#include "render/debug.h"
#include "render/faults.h"

typedef struct {
  GlfxTexture texture;
  guint64 last_frame;
} DataTexture;

typedef struct {
  GlfxBitmap bitmap;
  GlfxGrid grid;
  const GlfxRect *needed;
} Upload;

typedef struct {
  gpointer data;
  GDestroyNotify free;
} Cleanup;

gpointer
glfx_canvas_adopt (GlfxCanvas *canvas, gpointer data, GDestroyNotify free)
{
  g_array_append_vals (canvas->cleanups, &(Cleanup){ data, free }, 1);
  return data;
}

gpointer
glfx_canvas_copy (GlfxCanvas *canvas, gconstpointer data, gsize size)
{
  return glfx_canvas_adopt (canvas, g_memdup2 (data, size), g_free);
}

static void
clean_up (gpointer data)
{
  const Cleanup *cleanup = data;

  cleanup->free (cleanup->data);
}

static GlfxStorage
choose_storage (const GlfxCanvas *canvas)
{
  const GlfxAbilities *abilities = canvas->abilities;

  /* A CPU spends more on converting halves than it saves in memory traffic. */
  if (abilities->draws_floats && canvas->software)
    return abilities->floats;
  return abilities->draws_halves ? abilities->halves : abilities->bytes;
}

/* GStreamer's table of functions lacks those of sampler objects. */
static void
make_nearest_sampler (GlfxCanvas *canvas)
{
  GstGLContext *context = canvas->context;
  void (GSTGLAPI * generate) (GLsizei, GLuint *) =
      gst_gl_context_get_proc_address (context, "glGenSamplers");
  void (GSTGLAPI * set) (GLuint, GLenum, GLint) =
      gst_gl_context_get_proc_address (context, "glSamplerParameteri");

  canvas->bind_sampler = gst_gl_context_get_proc_address (context, "glBindSampler");
  generate (1, &canvas->nearest);
  set (canvas->nearest, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  set (canvas->nearest, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
  set (canvas->nearest, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
  set (canvas->nearest, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
}

GlfxCanvas *
glfx_canvas_new (GstGLContext *context)
{
  GlfxCanvas *canvas = g_new0 (GlfxCanvas, 1);
  const GlfxAbilities *abilities = canvas->abilities = glfx_abilities_of (context);

  canvas->context = gst_object_ref (context);
  canvas->software = glfx_abilities_favour_cpu (abilities);
  canvas->is_llvmpipe = canvas->software && g_str_has_prefix (abilities->renderer, "llvmpipe");
  canvas->streams = !canvas->software && abilities->has_pixel_buffers;
  canvas->poisons = glfx_debug_is_on (GLFX_DEBUG_POISON);
  canvas->finishes = glfx_debug_is_on (GLFX_DEBUG_FINISH);
  canvas->fusion = !glfx_debug_is_on (GLFX_DEBUG_NO_FUSION);
  canvas->packing = canvas->software && !glfx_debug_is_on (GLFX_DEBUG_NO_PACKING);
  canvas->uses_cpu = canvas->packing && !glfx_debug_is_on (GLFX_DEBUG_NO_CPU);
  canvas->storage = choose_storage (canvas);
  canvas->verifies = abilities->reads_back && !canvas->software;

  canvas->pool = glfx_pool_new (context);
  canvas->cleanups = g_array_new (FALSE, FALSE, sizeof (Cleanup));
  g_array_set_clear_func (canvas->cleanups, clean_up);
  canvas->alive = g_ptr_array_new ();
  canvas->side_outputs = g_ptr_array_new ();
  canvas->snippets = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) glfx_snippet_free);

  canvas->data_textures =
      g_hash_table_new_full (NULL, NULL, (GDestroyNotify) g_bytes_unref, g_free);
  canvas->uploads = g_hash_table_new_full (NULL, NULL, NULL, g_free);

  context->gl_vtable->GenFramebuffers (1, &canvas->framebuffer);

  if (abilities->has_sampler_objects)
    make_nearest_sampler (canvas);
  return canvas;
}

static gboolean
clear_if_unused (gpointer texels, gpointer value, gpointer data)
{
  DataTexture *kept = value;
  const GlfxCanvas *canvas = data;

  if (kept->last_frame < canvas->n_frames)
    glfx_texture_clear (&kept->texture, canvas->context);
  return kept->texture.id == 0;
}

GlfxTexture
glfx_canvas_get_data_texture (
    GlfxCanvas *canvas, GBytes *texels, GlfxStorage storage, gint width, gint height)
{
  DataTexture *kept = g_hash_table_lookup (canvas->data_textures, texels);

  if (!kept) {
    g_hash_table_insert (
        canvas->data_textures, g_bytes_ref (texels), kept = g_new0 (DataTexture, 1));
    if (storage.type == GL_FLOAT && !canvas->abilities->reads_floats)
      glfx_canvas_refuse (canvas, "has no floating-point textures, which a table needs");
    if (!canvas->error)
      glfx_texture_init (&kept->texture, canvas->context, storage, width, height,
          g_bytes_get_data (texels, NULL), &canvas->error);
  }
  kept->last_frame = canvas->n_frames;
  return (GlfxTexture){ kept->texture.id, width, height };
}

static void
upload_cells (GlfxCanvas *canvas, guint texture, const GlfxBitmap *bitmap, GlfxWindow cells)
{
  if (!canvas->error)
    glfx_bitmap_upload (
        bitmap, canvas->context, texture, cells, canvas->streams ? &canvas->upload_buffer : NULL);
  g_hash_table_remove (canvas->uploads, GUINT_TO_POINTER (texture));
}

void
glfx_canvas_upload (GlfxCanvas *canvas, guint texture, const GlfxBitmap *bitmap, GlfxGrid grid)
{
  upload_cells (canvas, texture, bitmap, glfx_grid_get_cells (grid));
}

void
glfx_canvas_upload_on_use (GlfxCanvas *canvas, guint texture, const GlfxBitmap *bitmap,
    GlfxGrid grid, const GlfxRect *needed)
{
  g_hash_table_insert (canvas->uploads, GUINT_TO_POINTER (texture),
      g_memdup2 (&(Upload){ *bitmap, grid, needed }, sizeof (Upload)));
}

static void
finish_upload (GlfxCanvas *canvas, guint texture)
{
  const Upload *upload = g_hash_table_lookup (canvas->uploads, GUINT_TO_POINTER (texture));

  if (upload)
    upload_cells (
        canvas, texture, &upload->bitmap, glfx_grid_find_cells (upload->grid, *upload->needed));
}

void
glfx_canvas_free (GlfxCanvas *canvas)
{
  const GstGLFuncs *gl = canvas->context->gl_vtable;
  void (GSTGLAPI * delete_samplers) (GLsizei, const GLuint *) =
      gst_gl_context_get_proc_address (canvas->context, "glDeleteSamplers");

  canvas->n_frames++;
  g_hash_table_foreach_remove (canvas->data_textures, clear_if_unused, canvas);
  g_hash_table_unref (canvas->data_textures);
  g_hash_table_unref (canvas->uploads);
  glfx_pixel_buffer_clear (&canvas->upload_buffer, canvas->context);
  if (canvas->nearest)
    delete_samplers (1, &canvas->nearest);

  gl->DeleteFramebuffers (1, &canvas->framebuffer);

  g_clear_pointer (&canvas->passes, g_hash_table_unref);
  g_hash_table_unref (canvas->snippets);
  g_array_unref (canvas->cleanups);
  g_ptr_array_unref (canvas->alive);
  g_ptr_array_unref (canvas->side_outputs);
  glfx_pool_free (canvas->pool);
  gst_object_unref (canvas->context);
  g_free (canvas);
}

void
glfx_canvas_begin (GlfxCanvas *canvas, gdouble time)
{
  const GstGLFuncs *gl = canvas->context->gl_vtable;

  canvas->time = time;
  canvas->upload_buffer.used = 0;
  canvas->n_frames++;

  glfx_faults_forget (canvas->context);
  gl->GetIntegerv (GL_VIEWPORT, canvas->outer_viewport);
  canvas->outer_dither = gl->IsEnabled (GL_DITHER);
  gl->Disable (GL_DITHER);
  gl->Disable (GL_BLEND);
  gl->Disable (GL_CULL_FACE);
  gl->Disable (GL_SCISSOR_TEST);
  gl->ActiveTexture (GL_TEXTURE0);
  glfx_quirk_reset_row_layout (canvas->context, canvas->abilities->is_gles2);
  if (!canvas->abilities->is_precise)
    glfx_canvas_refuse (canvas,
        "lacks 32-bit precision in fragment shaders, without which pixels land in the wrong "
        "places");
}

void
glfx_canvas_check (GlfxCanvas *canvas)
{
  if (!canvas->error && !glfx_faults_check (canvas->context, &canvas->error))
    g_prefix_error (&canvas->error,
        "The GL renderer \"%s\" cannot draw the frame: ", canvas->abilities->renderer);
}

gboolean
glfx_canvas_end (GlfxCanvas *canvas, GError **error)
{
  const GstGLFuncs *gl = canvas->context->gl_vtable;
  const gint *viewport = canvas->outer_viewport;

  /* An attachment would keep the texture alive after its owner has deleted it. */
  gl->BindFramebuffer (GL_FRAMEBUFFER, canvas->framebuffer);
  gl->FramebufferTexture2D (GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, 0, 0);
  gl->BindFramebuffer (GL_FRAMEBUFFER, 0);
  gl->UseProgram (0);
  if (canvas->outer_dither)
    gl->Enable (GL_DITHER);
  gl->Viewport (viewport[0], viewport[1], viewport[2], viewport[3]);

  glfx_canvas_check (canvas);

  g_hash_table_remove_all (canvas->uploads);
  g_array_set_size (canvas->cleanups, 0);
  g_ptr_array_set_size (canvas->alive, 0);
  g_ptr_array_set_size (canvas->side_outputs, 0);
  glfx_pool_end_frame (canvas->pool);
  g_hash_table_foreach_remove (canvas->data_textures, clear_if_unused, canvas);

  if (!canvas->error)
    return TRUE;
  g_propagate_error (error, g_steal_pointer (&canvas->error));
  return FALSE;
}

void
glfx_canvas_fail (GlfxCanvas *canvas, GError *error)
{
  if (canvas->error)
    g_error_free (error);
  else
    canvas->error = error;
}

void
glfx_canvas_refuse (GlfxCanvas *canvas, const gchar *lack)
{
  glfx_canvas_fail (canvas,
      g_error_new (GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_FAILED, "The GL renderer \"%s\" %s",
          canvas->abilities->renderer, lack));
}

gboolean
glfx_canvas_set_target (GlfxCanvas *canvas, const GlfxTexture *texture, gint width, gint height)
{
  const GstGLFuncs *gl = canvas->context->gl_vtable;

  if (canvas->error)
    return FALSE;

  /* The pool may have lent the texture again, so a deferred upload must not overwrite it. */
  g_hash_table_remove (canvas->uploads, GUINT_TO_POINTER (texture->id));
  gl->BindFramebuffer (GL_FRAMEBUFFER, canvas->framebuffer);
  gl->FramebufferTexture2D (GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture->id, 0);
  gl->Viewport (0, 0, width, height);
  if (gl->CheckFramebufferStatus (GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
    glfx_canvas_refuse (canvas, "cannot draw into a texture of the format needed");
  return !canvas->error;
}

void
glfx_canvas_clear (GlfxCanvas *canvas, const GlfxTexture *texture)
{
  const GstGLFuncs *gl = canvas->context->gl_vtable;

  if (!glfx_canvas_set_target (canvas, texture, 1, 1))
    return;
  gl->ClearColor (0, 0, 0, 0);
  gl->Clear (GL_COLOR_BUFFER_BIT);
}

static void
set_filter (const GstGLFuncs *gl, GLint filter)
{
  gl->TexParameteri (GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, filter);
  gl->TexParameteri (GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter);
}

/* On GLES 2, a texture whose sides are not powers of two would read as black if it repeated without
 * GL_OES_texture_npot. Mipmaps are never used there. */
static void
set_wrap_and_mipmaps (const GlfxCanvas *canvas, const GlfxSampler *sampler, gboolean in_use)
{
  const GstGLFuncs *gl = canvas->context->gl_vtable;
  const gint width = sampler->texture.width, height = sampler->texture.height;
  const GLint wrap = in_use && sampler->repeats ? GL_REPEAT : GL_CLAMP_TO_EDGE;

  if (canvas->abilities->is_gles2 && (width & (width - 1) || height & (height - 1)) &&
      !gst_gl_context_check_feature (canvas->context, "GL_OES_texture_npot"))
    return;
  gl->TexParameteri (GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wrap);
  gl->TexParameteri (GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wrap);
  if (!sampler->mipmaps || canvas->abilities->is_gles2)
    return;
  gl->TexParameteri (
      GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, in_use ? GL_LINEAR_MIPMAP_LINEAR : GL_LINEAR);
  if (in_use)
    gl->GenerateMipmap (GL_TEXTURE_2D);
}

/* Binds a texture if @in_use, and otherwise unbinds it and restores the linear filter that
 * GStreamer expects. Without sampler objects, SNAPS in stored.glsl finds the nearest texel of a
 * shared texture. */
static void
bind_texture (const GlfxCanvas *canvas, const GlfxSampler *sampler, guint unit, gboolean in_use)
{
  const GstGLFuncs *gl = canvas->context->gl_vtable;
  const gboolean has_extras = sampler->texture.id && (sampler->mipmaps || sampler->repeats);

  gl->ActiveTexture (GL_TEXTURE0 + unit);
  if (in_use) {
    gl->BindTexture (GL_TEXTURE_2D, sampler->texture.id);
    gl->Uniform1i (sampler->location, unit);
  }

  if (has_extras)
    set_wrap_and_mipmaps (canvas, sampler, in_use);
  if (sampler->nearest && canvas->nearest && !has_extras)
    canvas->bind_sampler (unit, in_use ? canvas->nearest : 0);
  else if (sampler->nearest && !sampler->texture.shared)
    set_filter (gl, in_use ? GL_NEAREST : GL_LINEAR);
  if (!in_use)
    gl->BindTexture (GL_TEXTURE_2D, 0);
}

void
glfx_canvas_draw (
    GlfxCanvas *canvas, GlfxProgram *program, const GArray *samplers, const GArray *triangles)
{
  const GstGLFuncs *gl = canvas->context->gl_vtable;

  for (guint unit = 0; unit < samplers->len; unit++)
    finish_upload (canvas, g_array_index (samplers, GlfxSampler, unit).texture.id);
  for (guint unit = 0; unit < samplers->len; unit++)
    bind_texture (canvas, &g_array_index (samplers, GlfxSampler, unit), unit, TRUE);
  if (program->canary >= 0) {
    gl->Uniform1f (program->canary, 1);
    if (!glfx_canary_survives (canvas->context, program))
      glfx_canvas_refuse (
          canvas, "does not run a shader of these effects, which is probably too large for it");
    gl->Uniform1f (program->canary, 0);
    program->canary = canvas->error ? program->canary : -1;
  }
  glfx_program_draw (program, triangles);
  for (guint unit = samplers->len; unit-- > 0;)
    bind_texture (canvas, &g_array_index (samplers, GlfxSampler, unit), unit, FALSE);
}
