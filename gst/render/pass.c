#include "render/pass.h"

#include "glsl/splice.h"
#include "render/canary.h"
#include "render/debug.h"

enum {
  MAX_PASSES = 128,
  /* llvmpipe fetches a uniform for each pixel, and again in each turn of a loop, but a varying is
   * as cheap as a constant. It has room for 128 numbers. */
  RELAYED_NUMBERS = 112,
};

typedef struct {
  GlfxProgram *program;
  guint64 last_frame;
  GLint rect, frame_size, pixel_shape, time;
  /* The location of every uniform of every part, in order. */
  GArray *locations;
} Pass;

static void
pass_free (gpointer data)
{
  Pass *pass = data;

  glfx_program_free (pass->program);
  g_array_unref (pass->locations);
  g_free (pass);
}

/* Drops the pass that was used longest ago, if that was before this frame. */
static gboolean
evict_oldest (GlfxCanvas *canvas)
{
  guint64 oldest_frame = canvas->n_frames;
  gpointer key, value, oldest = NULL;
  GHashTableIter iter;

  for (g_hash_table_iter_init (&iter, canvas->passes);
       g_hash_table_iter_next (&iter, &key, &value);) {
    const Pass *pass = value;

    if (pass->last_frame < oldest_frame) {
      oldest_frame = pass->last_frame;
      oldest = key;
    }
  }
  return oldest && g_hash_table_remove (canvas->passes, oldest);
}

/* Takes a list from glfx_picture_list(), and returns an array of GlfxPart. */
static GArray *
describe (GPtrArray *pictures)
{
  GArray *parts = g_array_sized_new (FALSE, FALSE, sizeof (GlfxPart), pictures->len);

  for (guint i = 0; i < pictures->len; i++) {
    GlfxPicture *picture = pictures->pdata[i];
    GlfxPart part = { picture->snippet, .fixed = picture->fixed ? picture->numbers : NULL,
      .has_patches = picture->has_patches };

    if (picture->texture.shared && !picture->space->canvas->nearest)
      glfx_picture_set_constant (picture, "SNAPS", !picture->bilinear);
    memcpy (part.constants, picture->constants, sizeof part.constants);
    for (guint slot = 0; slot < GLFX_MAX_INPUTS; slot++)
      part.inputs[slot] = glfx_picture_find (picture->inputs[slot], pictures);
    g_array_append_val (parts, part);
  }
  return parts;
}

/* What must come first in each stage. */
typedef struct {
  const gchar *vertex, *fragment;
} Dialect;

/* Shaders are written in the oldest GLSL, which cannot reinterpret an integer's bits as a float.
 * One that does so is compiled as a newer version. */
static Dialect
pick_dialect (GstGLContext *context, const gchar *source)
{
  if (!strstr (source, "intBitsToFloat") && !strstr (source, "floatBitsToInt"))
    return (Dialect){ "", "" };
  if (gst_gl_context_get_gl_api (context) != GST_GL_API_GLES2)
    return (Dialect){ "#version 130\n",
      "#version 130\n#extension GL_ARB_shader_bit_encoding : require\n" };
  return (Dialect){
    "#version 300 es\n#define attribute in\n#define varying out\n",
    "#version 300 es\n#define varying in\n#define texture2D texture\n"
    "#define gl_FragColor glfx_colour\nout highp vec4 glfx_colour;\n",
  };
}

static GlfxProgram *
link_parts (GstGLContext *context, const GArray *parts, gboolean with_canary, guint n_relayed,
    GError **error)
{
  const GlfxSources sources = glfx_splice (parts, with_canary ? GLFX_CANARY_GLSL : NULL, n_relayed);
  const Dialect dialect = pick_dialect (context, sources.fragment);
  g_autofree gchar *vertex = g_strconcat (dialect.vertex, sources.vertex, NULL);
  g_autofree gchar *fragment = g_strconcat (dialect.fragment, sources.fragment, NULL);

  g_free (sources.vertex);
  g_free (sources.fragment);
  return glfx_program_new (context, vertex, fragment, NULL, error);
}

gboolean
glfx_pass_try (GstGLContext *context, const GlfxSnippet *snippet, GError **error)
{
  g_autoptr (GArray) parts = g_array_new (FALSE, FALSE, sizeof (GlfxPart));
  GlfxPart part = { snippet };

  for (guint slot = 0; slot < GLFX_MAX_INPUTS; slot++)
    part.inputs[slot] = -1;
  for (guint i = 0; i < snippet->n_constants; i++)
    part.constants[i] = snippet->constants[i].initial;
  g_array_append_val (parts, part);

  g_autoptr (GlfxProgram) program = link_parts (context, parts, FALSE, 0, error);
  return program != NULL;
}

/* A pass holds several effects' snippets. Finds the one at fault by trying each alone. */
static void
blame (const GlfxCanvas *canvas, const GPtrArray *pictures, GError **error)
{
  for (guint i = 0; i < pictures->len; i++) {
    const GlfxPicture *alone = pictures->pdata[i];
    GError *own_error = NULL;

    if (alone->author && !glfx_pass_try (canvas->context, alone->snippet, &own_error)) {
      g_clear_error (error);
      g_propagate_prefixed_error (
          error, own_error, "The shader of glfx%s does not compile: ", alone->author);
      return;
    }
  }
  g_prefix_error (error,
      "The GL renderer \"%s\" cannot run one of glfx's shaders: ", canvas->abilities->renderer);
}

/* Takes @program. */
static Pass *
pass_new (GlfxProgram *program, const GArray *parts)
{
  const Pass pass = { program, .rect = glfx_program_locate (program, "glfx_rect"),
    .frame_size = glfx_program_locate (program, "frame_size"),
    .pixel_shape = glfx_program_locate (program, "pixel_shape"),
    .time = glfx_program_locate (program, "time"),
    .locations = g_array_new (FALSE, FALSE, sizeof (GLint)) };

  for (guint i = 0; i < parts->len; i++) {
    const GArray *uniforms = g_array_index (parts, GlfxPart, i).snippet->uniforms;

    for (guint u = 0; u < uniforms->len; u++) {
      g_autofree gchar *name = glfx_splice_name (i, g_array_index (uniforms, GlfxUniform, u).name);
      const GLint location = glfx_program_locate (program, name);

      g_array_append_val (pass.locations, location);
    }
  }
  return g_memdup2 (&pass, sizeof pass);
}

static Pass *
find_pass (GlfxCanvas *canvas, GPtrArray *pictures)
{
  g_autoptr (GArray) parts = describe (pictures);
  g_autoptr (GBytes) key = glfx_splice_get_key (parts);
  GError *error = NULL;

  if (!canvas->passes)
    canvas->passes = g_hash_table_new_full (
        g_bytes_hash, g_bytes_equal, (GDestroyNotify) g_bytes_unref, pass_free);
  if (g_hash_table_contains (canvas->passes, key))
    return g_hash_table_lookup (canvas->passes, key);

  GlfxProgram *program = link_parts (
      canvas->context, parts, canvas->verifies, canvas->is_llvmpipe ? RELAYED_NUMBERS : 0, &error);
  if (!program) {
    blame (canvas, pictures, &error);
    glfx_canvas_fail (canvas, error);
    return NULL;
  }
  while (g_hash_table_size (canvas->passes) >= MAX_PASSES && evict_oldest (canvas))
    continue;

  Pass *pass = pass_new (program, parts);
  g_hash_table_insert (canvas->passes, g_steal_pointer (&key), pass);
  return pass;
}

/* Returns an array of GlfxSampler for the stored pictures. */
static GArray *
set_uniforms (const Pass *pass, const GPtrArray *pictures)
{
  GArray *samplers = g_array_new (FALSE, FALSE, sizeof (GlfxSampler));

  for (guint i = 0, n_set = 0; i < pictures->len; i++) {
    const GlfxPicture *picture = pictures->pdata[i];
    const GArray *uniforms = picture->snippet->uniforms;

    for (guint u = 0; u < uniforms->len; u++) {
      const GlfxUniform *uniform = &g_array_index (uniforms, GlfxUniform, u);
      const GLint location = g_array_index (pass->locations, GLint, n_set++);

      if (uniform->type->kind != GLFX_KIND_SAMPLER)
        glfx_program_set (pass->program, location, uniform->type, uniform->length,
            picture->numbers + uniform->offset);
      else if (glfx_picture_is_stored (picture))
        g_array_append_vals (
            samplers, &(GlfxSampler){ location, picture->texture, !picture->bilinear }, 1);
    }
  }
  return samplers;
}

void
glfx_pass_run (GlfxPicture *picture, GlfxRect rect, const GArray *triangles, GlfxWindow cells)
{
  const GlfxSpace *space = picture->space;
  GlfxCanvas *canvas = space->canvas;
  const GstGLFuncs *gl = canvas->context->gl_vtable;
  g_autoptr (GPtrArray) pictures = glfx_picture_list (picture);
  Pass *pass = find_pass (canvas, pictures);

  if (!pass)
    return;
  pass->last_frame = canvas->n_frames;
  gl->UseProgram (pass->program->handle);
  gl->Uniform4f (
      pass->rect, rect.min[GLFX_X], rect.min[GLFX_Y], rect.max[GLFX_X], rect.max[GLFX_Y]);
  gl->Uniform2f (pass->frame_size, space->frame.max[GLFX_X], space->frame.max[GLFX_Y]);
  gl->Uniform2f (pass->pixel_shape, space->pixel_aspect, 1);
  gl->Uniform1f (pass->time, canvas->time);

  g_autoptr (GArray) samplers = set_uniforms (pass, pictures);
  const gint64 start = g_get_monotonic_time ();
  glfx_canvas_draw (canvas, pass->program, samplers, triangles);
  if (canvas->finishes)
    gl->Finish ();
  GLFX_LOG ("pass", canvas->context,
      "frame %" G_GUINT64_FORMAT
      ": program %u, of %u snippets and %u textures, draws %dx%d in %" G_GINT64_FORMAT " µs",
      canvas->n_frames, pass->program->handle, pictures->len, samplers->len, GLFX_WIDTH (cells),
      GLFX_HEIGHT (cells), g_get_monotonic_time () - start);
}
