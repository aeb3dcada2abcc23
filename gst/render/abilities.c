#include "render/abilities.h"

#include <gst/gl/gstglfuncs.h>

#include "render/canary.h"
#include "render/debug.h"
#include "render/faults.h"
#include "render/samples.h"
#include "shaders.h"

#define KEY "glfx-abilities"
#define HAS(extension) gst_gl_context_check_feature (context, "GL_" extension)

/* Not every platform's headers have these. */
enum {
  FORMAT_RGBA16F = 0x881A,
  FORMAT_RGBA32F = 0x8814,
  TYPE_HALF_FLOAT = 0x140B,
  TYPE_HALF_FLOAT_OES = 0x8D61,
};

/* It draws the canary only if adding 2 ^ -20 to 1 makes a difference. */
static const gchar precision_test[] =
    "#ifdef GL_ES\nprecision highp float;\n#endif\n"
    "uniform vec4 terms;\n"
    "void main () {\n"
    "  gl_FragColor = (terms.x + terms.y) * terms.z > terms.w ? " GLFX_CANARY_GLSL
    " : vec4 (0.0);\n"
    "}\n";

GlfxStorage
glfx_storage_for_plane (GstGLContext *context, const GstVideoInfo *info, guint plane)
{
  GstGLFormat format;
  guint type;

  gst_gl_format_type_from_sized_gl_format (
      gst_gl_format_from_video_info (context, info, plane), &format, &type);
  return (GlfxStorage){ gst_gl_sized_gl_format_from_gl_format_type (context, format, type), format,
    type, gst_gl_format_type_n_bytes (format, type) };
}

static gboolean
can_draw_into (GstGLContext *context, GlfxStorage storage)
{
  const GstGLFuncs *gl = context->gl_vtable;
  GLuint texture, framebuffer;

  gl->GenTextures (1, &texture);
  gl->BindTexture (GL_TEXTURE_2D, texture);
  gl->TexImage2D (
      GL_TEXTURE_2D, 0, storage.internal_format, 4, 4, 0, storage.format, storage.type, NULL);
  gl->BindTexture (GL_TEXTURE_2D, 0);
  gl->GenFramebuffers (1, &framebuffer);
  gl->BindFramebuffer (GL_FRAMEBUFFER, framebuffer);
  gl->FramebufferTexture2D (GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);

  const gboolean complete = gl->CheckFramebufferStatus (GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;

  gl->BindFramebuffer (GL_FRAMEBUFFER, 0);
  gl->DeleteFramebuffers (1, &framebuffer);
  gl->DeleteTextures (1, &texture);
  return glfx_faults_check (context, NULL) && complete;
}

/* GL reports no error for a texture that it cannot filter, so the extensions decide that. Drawing
 * into the texture is then tried. */
static void
probe_storage (GstGLContext *context, GlfxAbilities *self)
{
  gboolean floats = FALSE, halves;

  if (self->is_gles2) {
    self->bytes = (GlfxStorage){ GL_RGBA, GL_RGBA, GL_UNSIGNED_BYTE, 4 };
    self->halves = (GlfxStorage){ GL_RGBA, GL_RGBA, TYPE_HALF_FLOAT_OES, 8 };
    self->floats = (GlfxStorage){ GL_RGBA, GL_RGBA, GL_FLOAT, 16 };
    self->reads_floats = HAS ("OES_texture_float");
    halves = HAS ("EXT_color_buffer_half_float") && HAS ("OES_texture_half_float_linear");
  } else {
    const gboolean is_gles = gst_gl_context_get_gl_api (context) == GST_GL_API_GLES2;
    const gboolean is_modern = gst_gl_context_check_gl_version (context, GST_GL_API_ANY, 3, 0);

    self->bytes = (GlfxStorage){ GST_GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, 4 };
    self->halves = (GlfxStorage){ FORMAT_RGBA16F, GL_RGBA, TYPE_HALF_FLOAT, 8 };
    self->floats = (GlfxStorage){ FORMAT_RGBA32F, GL_RGBA, GL_FLOAT, 16 };
    self->reads_floats = is_modern || HAS ("ARB_texture_float");
    floats = self->reads_floats && (!is_gles || HAS ("OES_texture_float_linear"));
    halves = is_modern || (self->reads_floats && HAS ("ARB_half_float_pixel"));
  }
  self->draws_halves = halves && can_draw_into (context, self->halves);
  self->draws_floats = floats && can_draw_into (context, self->floats);
}

static gboolean
can_carry (GstGLContext *context, const GlfxAbilities *self, GstVideoFormat format)
{
  GstVideoInfo info;

  gst_video_info_set_format (&info, format, 4, 4);

  /* On GLES, GStreamer cannot read 16-bit textures back, and 10-bit ones came with version 3. */
  if (gst_gl_context_get_gl_api (context) == GST_GL_API_GLES2 &&
      info.finfo->bits > (self->is_gles2 ? 8 : 10))
    return FALSE;
  for (guint plane = 0; plane < GST_VIDEO_INFO_N_PLANES (&info); plane++) {
    if (!can_draw_into (context, glfx_storage_for_plane (context, &info, plane)))
      return FALSE;
  }
  return TRUE;
}

static void
probe_video_formats (GstGLContext *context, GlfxAbilities *self)
{
  g_auto (GStrv) names = g_strsplit_set (GLFX_FORMATS, "{, }", -1);

  self->video_formats = g_hash_table_new (NULL, NULL);
  for (gchar **name = names; *name; name++) {
    const GstVideoFormat format = gst_video_format_from_string (*name);

    if (**name && can_carry (context, self, format))
      g_hash_table_add (self->video_formats, GINT_TO_POINTER (format));
  }
}

/* The precision is measured, because desktop GL has no query for it, and the drivers of some 16-bit
 * GPUs offer desktop GL. */
static gboolean
probe_precision (GstGLContext *context, gboolean reads_back)
{
  const GstGLFuncs *gl = context->gl_vtable;
  g_autoptr (GlfxProgram) program =
      glfx_program_new (context, glfx_quad_vert, precision_test, NULL, NULL);

  if (!program || !reads_back)
    return program != NULL;
  gl->UseProgram (program->handle);
  gl->Uniform4f (glfx_program_locate (program, "terms"), 1, 1.F / (1 << 20), 1, 1);

  const gboolean is_precise = glfx_canary_survives (context, program);
  gl->UseProgram (0);
  return is_precise;
}

static void
abilities_free (gpointer data)
{
  GlfxAbilities *self = data;

  g_hash_table_unref (self->video_formats);
  g_free (self->renderer);
  g_free (self);
}

static void
check_software (GstGLContext *context, gpointer is_software)
{
  const gchar *renderer = (const gchar *) context->gl_vtable->GetString (GL_RENDERER);

  *(gboolean *) is_software =
      renderer && g_regex_match_simple ("llvmpipe|softpipe|SwiftShader", renderer, G_REGEX_RAW, 0);
}

gboolean
glfx_renderer_is_software (GstGLContext *context)
{
  gboolean is_software = FALSE;

  gst_gl_context_thread_add (context, check_software, &is_software);
  return is_software;
}

static void
probe (GstGLContext *context, gpointer unused)
{
  const GstGLFuncs *gl = context->gl_vtable;

  if (g_object_get_data (G_OBJECT (context), KEY))
    return;

  GlfxAbilities *self = g_new0 (GlfxAbilities, 1);
  const gchar *renderer = (const gchar *) gl->GetString (GL_RENDERER);

  glfx_faults_forget (context);
  gl->Disable (GL_BLEND);
  gl->Disable (GL_CULL_FACE);
  self->renderer = g_utf8_make_valid (renderer ? renderer : "unknown", -1);
  self->software = glfx_renderer_is_software (context);
  self->is_gles2 = gst_gl_context_get_gl_api (context) == GST_GL_API_GLES2 &&
      !gst_gl_context_check_gl_version (context, GST_GL_API_GLES2, 3, 0);
  self->blends_maximum = !self->is_gles2 || HAS ("EXT_blend_minmax");
  self->has_sampler_objects = HAS ("ARB_sampler_objects") ||
      gst_gl_context_check_gl_version (context, GST_GL_API_GLES2, 3, 0);
  self->has_pixel_buffers = !self->is_gles2 && gl->MapBufferRange && gl->UnmapBuffer;
  self->loops = gst_gl_context_check_gl_version (context, GST_GL_API_ANY, 3, 0);
  gl->GetIntegerv (GL_MAX_TEXTURE_SIZE, &self->max_texture_size);
  probe_storage (context, self);
  probe_video_formats (context, self);
  self->reads_back = glfx_canary_survives (context, NULL);
  self->is_precise = probe_precision (context, self->reads_back);
  GLFX_LOG ("display", context,
      "the renderer is %s: textures to %d, halves %d, floats %d, precise %d", self->renderer,
      self->max_texture_size, self->draws_halves, self->draws_floats, self->is_precise);
  g_object_set_data_full (G_OBJECT (context), KEY, self, abilities_free);
}

const GlfxAbilities *
glfx_abilities_of (GstGLContext *context)
{
  if (!g_object_get_data (G_OBJECT (context), KEY))
    gst_gl_context_thread_add (context, probe, NULL);
  return g_object_get_data (G_OBJECT (context), KEY);
}

gboolean
glfx_abilities_favour_cpu (const GlfxAbilities *abilities)
{
  return abilities->software && !glfx_debug_is_on (GLFX_DEBUG_AS_GPU);
}

gboolean
glfx_abilities_can_carry (const GlfxAbilities *abilities, GstVideoFormat format)
{
  return g_hash_table_contains (abilities->video_formats, GINT_TO_POINTER (format));
}
