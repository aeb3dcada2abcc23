#include "context.h"

#include <gst/gl/gstglfuncs.h>

/* Not every platform's headers have these. */
enum {
  DEBUG_OUTPUT = 0x92E0,
  DEBUG_SOURCE_SHADER_COMPILER = 0x8248,
  DEBUG_TYPE_ERROR = 0x824C,
  DEBUG_TYPE_UNDEFINED_BEHAVIOR = 0x824E,
};

#define MAX_POISON_BYTES (1 << 30)

static GstGLContext *shared;
static gchar *gl_error;
static GSList *users;
static GstGLFuncs real;
static GlCalls total;

static GLuint GSTGLAPI
create_program (void)
{
  g_atomic_int_inc (&total.programs);
  return real.CreateProgram ();
}

static void GSTGLAPI
/* NOLINTNEXTLINE(readability-function-size): the signature is GL's. */
tex_image_2d (GLenum target, GLint level, GLint internal_format, GLsizei width, GLsizei height,
    GLint border, GLenum format, GLenum type, const GLvoid *pixels)
{
  g_atomic_int_inc (&total.textures);

  /* GL leaves a new texture undefined. llvmpipe zeroes it, but a GPU hands out old memory. */
  const gsize size = 4 * sizeof (gfloat) * (width + 1) * height;
  g_autofree guint8 *nans =
      pixels || size > MAX_POISON_BYTES ? NULL : memset (g_malloc (size), 0xff, size);

  real.TexImage2D (
      target, level, internal_format, width, height, border, format, type, nans ? nans : pixels);
}

static void GSTGLAPI
draw_arrays (GLenum mode, GLint first, GLsizei count)
{
  g_atomic_int_inc (&total.draws);
  real.DrawArrays (mode, first, count);
}

static void GSTGLAPI
draw_elements (GLenum mode, GLsizei count, GLenum type, const GLvoid *indices)
{
  g_atomic_int_inc (&total.draws);
  real.DrawElements (mode, count, type, indices);
}

static void
count_calls (GstGLFuncs *gl)
{
  real = *gl;
  gl->CreateProgram = create_program;
  gl->TexImage2D = tex_image_2d;
  gl->DrawArrays = draw_arrays;
  gl->DrawElements = draw_elements;
}

GlCalls
gl_calls_since (GlCalls earlier)
{
  return (GlCalls){
    .programs = g_atomic_int_get (&total.programs) - earlier.programs,
    .textures = g_atomic_int_get (&total.textures) - earlier.textures,
    .draws = g_atomic_int_get (&total.draws) - earlier.draws,
  };
}

/* Tests of bad shaders expect the compiler to complain. */
static void GSTGLAPI
note_gl_message (GLenum source, GLenum type, GLuint id, GLenum severity, GLsizei length,
    const gchar *message, gpointer unused)
{
  if (source != DEBUG_SOURCE_SHADER_COMPILER && !g_atomic_pointer_get (&gl_error) &&
      (type == DEBUG_TYPE_ERROR || type == DEBUG_TYPE_UNDEFINED_BEHAVIOR))
    g_atomic_pointer_set (&gl_error, g_strdup (message));
}

static void
watch_gl_errors (GstGLContext *context, gpointer unused)
{
  const GstGLFuncs *gl = context->gl_vtable;

  if (gl->DebugMessageCallback) {
    gl->DebugMessageCallback (note_gl_message, NULL);
    gl->Enable (DEBUG_OUTPUT);
  }
}

gchar *
context_take_gl_error (void)
{
  gchar *error = g_atomic_pointer_get (&gl_error);

  if (error)
    g_atomic_pointer_set (&gl_error, NULL);
  return error;
}

static void
count_objects (GstGLContext *context, gpointer data)
{
  static const gchar *const probes[] = { "glIsBuffer", "glIsFramebuffer", "glIsProgram",
    "glIsShader", "glIsTexture", "glIsVertexArray" };
  gint *count = data;

  for (gsize i = 0; i < G_N_ELEMENTS (probes); i++) {
    GLboolean (GSTGLAPI * exists) (GLuint) = gst_gl_context_get_proc_address (context, probes[i]);

    if (!context->gl_vtable->GenVertexArrays && g_str_has_suffix (probes[i], "Array"))
      continue;
    for (GLuint name = 1; name <= G_MAXUINT16; name++)
      *count += exists (name);
  }
}

gint
context_count_objects (void)
{
  gint count = 0;

  gst_gl_context_thread_add (context_get (), count_objects, &count);
  return count;
}

GstGLContext *
context_get (void)
{
  if (shared)
    return shared;

  g_autoptr (GstGLDisplay) display = gst_gl_display_new ();
  g_autoptr (GError) error = NULL;

  GST_OBJECT_LOCK (display);
  gst_gl_display_create_context (display, NULL, &shared, &error);
  g_assert_no_error (error);
  gst_gl_display_add_context (display, shared);
  GST_OBJECT_UNLOCK (display);
  count_calls (shared->gl_vtable);
  gst_gl_context_thread_add (shared, watch_gl_errors, NULL);
  return shared;
}

static void
forget_user (gpointer unused, GObject *element)
{
  users = g_slist_remove (users, element);
}

void
context_stop_users (void)
{
  for (GSList *user = users; user; user = user->next)
    gst_element_set_state (user->data, GST_STATE_NULL);
}

void
context_release (void)
{
  context_stop_users ();
  gst_clear_object (&shared);
}

/* Elements find the context through its display. */
void
context_share (GstElement *element)
{
  g_autoptr (GstContext) context = gst_context_new (GST_GL_DISPLAY_CONTEXT_TYPE, TRUE);

  gst_context_set_gl_display (context, context_get ()->display);
  gst_element_set_context (element, context);
  users = g_slist_prepend (users, element);
  g_object_weak_ref (G_OBJECT (element), forget_user, NULL);
}

const gchar *
context_flavour (GstGLContext *context)
{
  gint major, minor;

  gst_gl_context_get_gl_version (context, &major, &minor);
  switch (gst_gl_context_get_gl_api (context)) {
    case GST_GL_API_OPENGL3:
      return "gl-core";
    case GST_GL_API_GLES2:
      return major >= 3 ? "gles3" : "gles2";
    default:
      return major == 2 && minor == 1 ? "gl21" : "gl-compatibility";
  }
}

static void
ask_if_llvmpipe (GstGLContext *context, gpointer answer)
{
  *(gboolean *) answer =
      g_str_has_prefix ((const gchar *) context->gl_vtable->GetString (GL_RENDERER), "llvmpipe");
}

gboolean
context_is_llvmpipe (void)
{
  gboolean answer = FALSE;

  gst_gl_context_thread_add (context_get (), ask_if_llvmpipe, &answer);
  return answer;
}

static void
ask_max_texture_size (GstGLContext *context, gpointer size)
{
  context->gl_vtable->GetIntegerv (GL_MAX_TEXTURE_SIZE, size);
}

gint
context_get_max_texture_size (void)
{
  GLint size = 0;

  gst_gl_context_thread_add (context_get (), ask_max_texture_size, &size);
  return size;
}
