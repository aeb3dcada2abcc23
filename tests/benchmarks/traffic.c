/* Counts what a steady frame would ask of a GPU, on any driver with GL 4.2. Each tap adds to a
 * counter, so one that the compiler would drop counts too. */

#include <gst/gl/gstglfuncs.h>
#include <stdlib.h>

#include "runner.h"

#define SOURCE "videotestsrc num-buffers=1 ! video/x-raw,format=%s,width=1920,height=1080%s"
#define COUNTING                                             \
  "#version 420\n#define varying in\n"                       \
  "#define gl_FragColor counted_colour\n"                    \
  "out vec4 counted_colour;\n"                               \
  "layout (binding = 0) uniform atomic_uint counted_taps;\n" \
  "#define texture2D(s, p) (atomicCounterIncrement (counted_taps), texture (s, p))\n"

enum {
  ATOMIC_COUNTER_BUFFER = 0x92c0,
  ATTACHMENT_RED_SIZE = 0x8212,
  PACK_BUFFER_BINDING = 0x88ed,
  UNPACK_BUFFER_BINDING = 0x88ef,
  /* With those that warm up, this ends on a frame whose number is no power of two. */
  N_FRAMES = 2,
};

static GstGLFuncs real;
static void (GSTGLAPI *bind_buffer_base) (GLenum target, GLuint index, GLuint buffer);
static void (*send_message) (GstGLWindow *window, GstGLWindowCB callback, gpointer data);
static GThread *gl_thread;
static struct Traffic {
  guint trips, waits, client_uploads, draws;
  gdouble taps, drawn, sent, received;
} traffic;

static gint n_boxes = 4;
static gboolean in_gl, warns_of_alpha;
static gchar *format;

static void
make_trip (GstGLWindow *window, GstGLWindowCB callback, gpointer data)
{
  traffic.trips += g_thread_self () != gl_thread;
  send_message (window, callback, data);
}

static gboolean
is_bound (GLenum binding)
{
  GLint buffer;

  real.GetIntegerv (binding, &buffer);
  return buffer != 0;
}

static void GSTGLAPI
/* NOLINTNEXTLINE(readability-function-size): the signature is GL's. */
upload (GLenum target, GLint level, GLint x, GLint y, GLsizei width, GLsizei height, GLenum layout,
    GLenum type, const GLvoid *texels)
{
  if (!is_bound (UNPACK_BUFFER_BINDING)) {
    traffic.client_uploads++;
    traffic.sent += (gdouble) width * height * gst_gl_format_type_n_bytes (layout, type);
  }
  real.TexSubImage2D (target, level, x, y, width, height, layout, type, texels);
}

static void GSTGLAPI
fill_buffer (GLenum target, GLsizeiptr size, const GLvoid *data, GLenum usage)
{
  traffic.sent += data ? size : 0;
  real.BufferData (target, size, data, usage);
}

static void GSTGLAPI
fill_part_of_buffer (GLenum target, GLintptr offset, GLsizeiptr size, const GLvoid *data)
{
  traffic.sent += size;
  real.BufferSubData (target, offset, size, data);
}

static void *GSTGLAPI
map_buffer (GLenum target, GLintptr offset, GLsizeiptr length, GLbitfield access)
{
  traffic.waits += (access & GL_MAP_READ_BIT) != 0;
  traffic.sent += access & GL_MAP_WRITE_BIT ? length : 0;
  return real.MapBufferRange (target, offset, length, access);
}

static void GSTGLAPI
/* NOLINTNEXTLINE(readability-function-size): the signature is GL's. */
read_pixels (
    GLint x, GLint y, GLsizei width, GLsizei height, GLenum layout, GLenum type, GLvoid *texels)
{
  traffic.waits += !is_bound (PACK_BUFFER_BINDING);
  traffic.received += (gdouble) width * height * gst_gl_format_type_n_bytes (layout, type);
  real.ReadPixels (x, y, width, height, layout, type, texels);
}

static void GSTGLAPI
finish (void)
{
  traffic.waits++;
  real.Finish ();
}

static void GSTGLAPI
set_source (GLuint shader, GLsizei count, const gchar **strings, const GLint *lengths)
{
  g_autofree gchar *text =
      g_strconcat (strstr (strings[0], "gl_FragColor") ? COUNTING : "", strings[0], NULL);

  real.ShaderSource (shader, 1, &(const gchar *){ text }, NULL);
}

static gdouble
count_texel_bytes (void)
{
  GLint bits = 0;

  for (guint channel = 0; channel < 4; channel++) {
    GLint size;

    real.GetFramebufferAttachmentParameteriv (
        GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, ATTACHMENT_RED_SIZE + channel, &size);
    bits += size;
  }
  return bits / 8.;
}

static void GSTGLAPI
draw (GLenum mode, GLint first, GLsizei count)
{
  GLuint counter, query, n_fragments;

  real.GenBuffers (1, &counter);
  bind_buffer_base (ATOMIC_COUNTER_BUFFER, 0, counter);
  real.BufferData (ATOMIC_COUNTER_BUFFER, sizeof (GLuint), &(GLuint){ 0 }, GL_STATIC_DRAW);
  real.GenQueries (1, &query);
  real.BeginQuery (GL_SAMPLES_PASSED, query);
  real.DrawArrays (mode, first, count);
  real.EndQuery (GL_SAMPLES_PASSED);
  real.GetQueryObjectuiv (query, GL_QUERY_RESULT, &n_fragments);
  real.DeleteQueries (1, &query);
  real.Finish ();

  const GLuint *taps =
      real.MapBufferRange (ATOMIC_COUNTER_BUFFER, 0, sizeof *taps, GL_MAP_READ_BIT);
  traffic.draws++;
  traffic.taps += *taps;
  traffic.drawn += n_fragments * count_texel_bytes ();
  real.DeleteBuffers (1, &counter);
}

static void
count_calls (GstGLContext *context, gpointer unused)
{
  GstGLFuncs *gl = context->gl_vtable;
  GstGLWindowClass *window = GST_GL_WINDOW_GET_CLASS (context->window);

  real = *gl;
  gl_thread = g_thread_self ();
  send_message = window->send_message;
  window->send_message = make_trip;
  bind_buffer_base = gst_gl_context_get_proc_address (context, "glBindBufferBase");
  gl->ShaderSource = set_source;
  gl->DrawArrays = draw;
  gl->TexSubImage2D = upload;
  gl->BufferData = fill_buffer;
  gl->BufferSubData = fill_part_of_buffer;
  gl->MapBufferRange = map_buffer;
  gl->ReadPixels = read_pixels;
  gl->Finish = finish;
}

static gboolean
print_traffic (GstGLContext *context, const gchar *effects, GError **error)
{
  g_autofree gchar *source =
      g_strdup_printf (SOURCE, format ? format : "I420", in_gl ? " ! glupload" : "");
  g_autofree gchar *launch =
      g_strdup_printf ("glfxbin warn-of-alpha=%d effects=\"%s\"", warns_of_alpha, effects);
  g_autoptr (BenchRunner) runner = bench_runner_new (source, launch, n_boxes, context, error);

  for (gint i = 0; i < N_FRAMES; i++) {
    traffic = (struct Traffic){ 0 };
    if (!runner || !bench_runner_run_frame (runner, error))
      return FALSE;
  }
  /* The runner makes a trip of its own, to wait for a frame in GL memory. */
  g_print ("%5u %5u %6u %7.3f %8.3f %5u %6.1f %6.1f  %s\n", traffic.trips - in_gl,
      traffic.waits - in_gl, traffic.client_uploads, traffic.sent / 1e6, traffic.received / 1e6,
      traffic.draws, traffic.taps / 1e6, traffic.drawn / 1e6, effects);
  return TRUE;
}

int
main (int argc, char **argv)
{
  const GOptionEntry entries[] = {
    { "boxes", 0, 0, G_OPTION_ARG_INT, &n_boxes, "Faces to attach to each frame", "COUNT" },
    { "format", 0, 0, G_OPTION_ARG_STRING, &format, "The pixel format, if not I420", "NAME" },
    { "gl", 0, 0, G_OPTION_ARG_NONE, &in_gl, "Give and take frames in GL memory", NULL },
    { "warn-of-alpha", 0, 0, G_OPTION_ARG_NONE, &warns_of_alpha, "Set that property", NULL },
    { NULL },
  };
  g_autoptr (GOptionContext) options = g_option_context_new ("EFFECTS...");
  g_autoptr (GError) error = NULL;

  g_setenv ("GLFX_DEBUG", "as-gpu", TRUE);
  gst_init (NULL, NULL);
  g_option_context_add_main_entries (options, entries, NULL);
  g_option_context_set_summary (options,
      "For a frame of 1080p, counts trips to the GL thread, calls that wait for the GPU, uploads "
      "from\n"
      "client memory, MB sent and received, draw calls, millions of taps, and MB drawn.");

  g_autoptr (GstGLContext) context =
      g_option_context_parse (options, &argc, &argv, &error) ? bench_context_new (&error) : NULL;
  if (context &&
      !gst_gl_context_check_gl_version (context, GST_GL_API_OPENGL | GST_GL_API_OPENGL3, 4, 2))
    g_set_error_literal (
        &error, GST_GL_CONTEXT_ERROR, GST_GL_CONTEXT_ERROR_OLD_LIBS, "Counting taps needs GL 4.2");
  if (!error) {
    gst_gl_context_thread_add (context, count_calls, NULL);
    g_print ("trips waits client    sent received draws   taps  drawn\n");
  }
  for (gint i = 1; !error && i < argc; i++)
    print_traffic (context, argv[i], &error);
  if (error)
    g_printerr ("%s\n", error->message);
  g_free (format);
  return error ? EXIT_FAILURE : EXIT_SUCCESS;
}
