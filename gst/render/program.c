#include "render/program.h"

#include <gst/gl/gstglfuncs.h>

#include "render/compile.h"
#include "render/splice.h"
#include "shaders.h"

enum {
  MAX_PROGRAMS = 128
};

typedef struct {
  const GstGLFuncs *gl;
  GLuint handle;
  guint64 last_frame;
  gboolean verified;
  GLint rect, frame_size, pixel_shape, time;
  /* Of every uniform of every part, in order. */
  GArray *locations;
} Program;

static void
program_free (gpointer data)
{
  Program *program = data;

  program->gl->DeleteProgram (program->handle);
  g_array_unref (program->locations);
  g_free (program);
}

GHashTable *
glfx_program_cache_new (void)
{
  return g_hash_table_new_full (
      g_bytes_hash, g_bytes_equal, (GDestroyNotify) g_bytes_unref, program_free);
}

void
glfx_program_cache_trim (GHashTable *cache, guint64 this_frame)
{
  while (g_hash_table_size (cache) > MAX_PROGRAMS) {
    guint64 oldest_frame = this_frame;
    gpointer key, value, oldest = NULL;
    GHashTableIter iter;

    for (g_hash_table_iter_init (&iter, cache); g_hash_table_iter_next (&iter, &key, &value);) {
      const Program *program = value;

      if (program->last_frame < oldest_frame) {
        oldest_frame = program->last_frame;
        oldest = key;
      }
    }
    if (!oldest)
      return;
    g_hash_table_remove (cache, oldest);
  }
}

/* What must come first in each stage. */
typedef struct {
  const gchar *vertex, *fragment;
} Dialect;

/* Shaders are written in the oldest GLSL, which cannot take an integer's bits for a float. */
static Dialect
pick_dialect (GstGLContext *context, const gchar *source)
{
  if (!strstr (source, "intBitsToFloat"))
    return (Dialect){ "", "" };
  if (gst_gl_context_get_gl_api (context) != GST_GL_API_GLES2)
    return (Dialect){ "", "#extension GL_ARB_shader_bit_encoding : require\n" };
  return (Dialect){
    "#version 300 es\n#define attribute in\n#define varying out\n",
    "#version 300 es\n#define varying in\n#define texture2D texture\n"
    "#define gl_FragColor glfx_colour\nout highp vec4 glfx_colour;\n",
  };
}

/* Returns 0 on failure. */
static GLuint
link_parts (const GlfxCanvas *canvas, const GPtrArray *parts, GError **error)
{
  GstGLContext *context = canvas->context;
  const GstGLFuncs *gl = context->gl_vtable;
  const GLuint handle = gl->CreateProgram ();
  g_autofree gchar *source = glfx_splice (parts, canvas->verifies);
  const Dialect dialect = pick_dialect (context, source);
  g_autofree gchar *vertex = g_strconcat (dialect.vertex, glfx_quad_vert, NULL);
  g_autofree gchar *fragment = g_strconcat (dialect.fragment, source, NULL);
  g_autofree gchar *log = glfx_build_program (context, handle, vertex, fragment);

  if (!log)
    return handle;

  g_set_error_literal (error, GST_GLSL_ERROR, GST_GLSL_ERROR_COMPILE, log);
  gl->DeleteProgram (handle);
  return 0;
}

/* A pass holds several effects' snippets. Finds the one at fault by trying each alone. */
static void
blame (GlfxCanvas *canvas, const GPtrArray *parts, GError **error)
{
  for (guint i = 0; i < parts->len; i++) {
    GlfxPicture *alone = glfx_picture_copy (parts->pdata[i]);
    GError *own_error = NULL;

    if (!alone->author)
      continue;
    memset (alone->inputs, 0, sizeof alone->inputs);

    g_autoptr (GPtrArray) only = glfx_picture_list (alone);
    canvas->context->gl_vtable->DeleteProgram (link_parts (canvas, only, &own_error));
    if (own_error) {
      g_clear_error (error);
      g_propagate_prefixed_error (
          error, own_error, "The shader of glfx%s does not compile: ", alone->author);
      return;
    }
  }
  g_prefix_error (error,
      "The GL renderer \"%s\" cannot run one of glfx's shaders: ", canvas->abilities->renderer);
}

static Program *
program_new (GlfxCanvas *canvas, const GPtrArray *parts)
{
  const GstGLFuncs *gl = canvas->context->gl_vtable;
  GError *error = NULL;
  const GLuint handle = link_parts (canvas, parts, &error);

  if (!handle) {
    blame (canvas, parts, &error);
    glfx_canvas_fail (canvas, error);
    return NULL;
  }

  Program *program = g_new (Program, 1);
  *program = (Program){
    .gl = gl,
    .handle = handle,
    .rect = gl->GetUniformLocation (handle, "glfx_rect"),
    .frame_size = gl->GetUniformLocation (handle, "frame_size"),
    .pixel_shape = gl->GetUniformLocation (handle, "pixel_shape"),
    .time = gl->GetUniformLocation (handle, "time"),
    .locations = g_array_new (FALSE, FALSE, sizeof (GLint)),
  };
  for (guint i = 0; i < parts->len; i++) {
    const GlfxPicture *part = parts->pdata[i];
    const GArray *uniforms = part->snippet->uniforms;

    for (guint u = 0; u < uniforms->len; u++) {
      g_autofree gchar *name =
          glfx_splice_name (part, g_array_index (uniforms, GlfxUniform, u).name);
      const GLint location = gl->GetUniformLocation (handle, name);

      g_array_append_val (program->locations, location);
    }
  }
  return program;
}

static Program *
find_program (GlfxCanvas *canvas, const GPtrArray *parts)
{
  g_autoptr (GBytes) key = glfx_splice_get_key (parts);
  Program *program = g_hash_table_lookup (canvas->programs, key);

  if (!program && (program = program_new (canvas, parts)))
    g_hash_table_insert (canvas->programs, g_steal_pointer (&key), program);
  if (program)
    program->last_frame = canvas->n_frames;
  return program;
}

static void
send_numbers (
    const GstGLFuncs *gl, GLint location, const GlfxUniform *uniform, const gfloat *values)
{
  if (uniform->kind == GLFX_UNIFORM_FLOAT) {
    (uniform->width == 1          ? gl->Uniform1fv
            : uniform->width == 2 ? gl->Uniform2fv
            : uniform->width == 3 ? gl->Uniform3fv
                                  : gl->Uniform4fv) (location, uniform->length, values);
  } else if (uniform->kind == GLFX_UNIFORM_MATRIX) {
    (uniform->width == 4 ? gl->UniformMatrix2fv
            : uniform->width == 9
            ? gl->UniformMatrix3fv
            : gl->UniformMatrix4fv) (location, uniform->length, GL_FALSE, values);
  } else {
    g_autofree GLint *integers = g_new (GLint, uniform->length);

    for (guint i = 0; i < uniform->length; i++)
      integers[i] = values[i];
    gl->Uniform1iv (location, uniform->length, integers);
  }
}

static void
set_filter (const GstGLFuncs *gl, GLint filter)
{
  gl->TexParameteri (GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, filter);
  gl->TexParameteri (GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter);
}

/* A texture is left to filter linearly, as GStreamer has it. See also SNAPS in stored.glsl. */
static void
bind_texture (const GlfxPicture *stored, guint unit, gboolean in_use)
{
  const GlfxCanvas *canvas = stored->canvas;
  const GstGLFuncs *gl = canvas->context->gl_vtable;

  gl->ActiveTexture (GL_TEXTURE0 + unit);
  if (in_use)
    gl->BindTexture (GL_TEXTURE_2D, stored->texture.id);
  if (!stored->bilinear && canvas->nearest)
    canvas->bind_sampler (unit, in_use ? canvas->nearest : 0);
  else if (!stored->bilinear && !stored->texture.shared)
    set_filter (gl, in_use ? GL_NEAREST : GL_LINEAR);
  if (!in_use)
    gl->BindTexture (GL_TEXTURE_2D, 0);
}

/* Returns the stored parts, by their texture units. */
static GPtrArray *
send_parts (const GstGLFuncs *gl, const Program *program, const GPtrArray *parts)
{
  GPtrArray *units = g_ptr_array_new ();
  guint n_sent = 0;

  for (guint i = 0; i < parts->len; i++) {
    const GlfxPicture *part = parts->pdata[i];
    const GArray *uniforms = part->snippet->uniforms;

    for (guint u = 0; u < uniforms->len; u++) {
      const GlfxUniform *uniform = &g_array_index (uniforms, GlfxUniform, u);
      const GLint location = g_array_index (program->locations, GLint, n_sent++);

      if (uniform->kind != GLFX_UNIFORM_SAMPLER) {
        send_numbers (gl, location, uniform, part->numbers + uniform->offset);
      } else if (glfx_picture_is_stored (part)) {
        bind_texture (part, units->len, TRUE);
        gl->Uniform1i (location, units->len);
        g_ptr_array_add (units, parts->pdata[i]);
      }
    }
  }
  return units;
}

static void
draw_quad (gconstpointer data)
{
  const GlfxCanvas *canvas = data;

  glfx_quad_draw (canvas->quad, canvas->context);
}

void
glfx_program_run (GlfxPicture *picture, GlfxRect rect)
{
  GlfxCanvas *canvas = picture->canvas;
  const GstGLFuncs *gl = canvas->context->gl_vtable;
  g_autoptr (GPtrArray) parts = glfx_picture_list (picture);

  for (guint i = 0; i < parts->len && !canvas->nearest; i++) {
    GlfxPicture *part = parts->pdata[i];

    if (part->texture.shared)
      glfx_picture_set_constant (part, "SNAPS", !part->bilinear);
  }

  Program *program = find_program (canvas, parts);

  if (!program)
    return;

  gl->UseProgram (program->handle);
  gl->Uniform4f (
      program->rect, rect.min[GLFX_X], rect.min[GLFX_Y], rect.max[GLFX_X], rect.max[GLFX_Y]);
  gl->Uniform2f (program->frame_size, canvas->frame.max[GLFX_X], canvas->frame.max[GLFX_Y]);
  gl->Uniform2f (program->pixel_shape, canvas->pixel_aspect, 1);
  gl->Uniform1f (program->time, canvas->time);
  g_autoptr (GPtrArray) units = send_parts (gl, program, parts);

  if (canvas->verifies && !program->verified)
    program->verified = glfx_canvas_verify (
        canvas, gl->GetUniformLocation (program->handle, "glfx_canary"), draw_quad, canvas);
  draw_quad (canvas);
  for (guint unit = units->len; unit-- > 0;)
    bind_texture (units->pdata[unit], unit, FALSE);
}
