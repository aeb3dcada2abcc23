/* Counts what a frame would ask of a GPU, on any driver with GL 4.2: passes, taps, and the bytes
 * that it draws. Each tap adds to a counter, so one that the compiler would drop counts too. */

#include <gst/gl/gstglfuncs.h>
#include <stdlib.h>

#include "runner.h"

#define SOURCE "videotestsrc num-buffers=1 ! video/x-raw,format=I420,width=1920,height=1080"
#define COUNTING                                             \
  "#version 420\n#define varying in\n"                       \
  "#define gl_FragColor counted_colour\n"                    \
  "out vec4 counted_colour;\n"                               \
  "layout (binding = 0) uniform atomic_uint counted_taps;\n" \
  "#define texture2D(s, p) (atomicCounterIncrement (counted_taps), texture (s, p))\n"

enum {
  ATOMIC_COUNTER_BUFFER = 0x92c0,
  ATTACHMENT_RED_SIZE = 0x8212,
  N_BOXES = 4,
};

static GstGLFuncs real;
static void (GSTGLAPI *bind_buffer_base) (GLenum target, GLuint index, GLuint buffer);
static struct Traffic {
  guint passes;
  gdouble taps, bytes;
} traffic;

static void GSTGLAPI
set_source (GLuint shader, GLsizei count, const gchar **strings, const GLint *lengths)
{
  g_autofree gchar *text =
      g_strconcat (strstr (strings[0], "gl_FragColor") ? COUNTING : "", strings[0], NULL);

  real.ShaderSource (shader, 1, &(const gchar *){ text }, NULL);
}

static gdouble
count_bytes (void)
{
  GLint box[4], bits = 0;

  real.GetIntegerv (real.IsEnabled (GL_SCISSOR_TEST) ? GL_SCISSOR_BOX : GL_VIEWPORT, box);
  for (guint channel = 0; channel < 4; channel++) {
    GLint size;

    real.GetFramebufferAttachmentParameteriv (
        GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, ATTACHMENT_RED_SIZE + channel, &size);
    bits += size;
  }
  return bits / 8. * box[2] * box[3];
}

static void GSTGLAPI
draw (GLenum mode, GLint first, GLsizei count)
{
  GLuint counter;

  real.GenBuffers (1, &counter);
  bind_buffer_base (ATOMIC_COUNTER_BUFFER, 0, counter);
  real.BufferData (ATOMIC_COUNTER_BUFFER, sizeof (GLuint), &(GLuint){ 0 }, GL_STATIC_DRAW);
  real.DrawArrays (mode, first, count);
  real.Finish ();

  const GLuint *taps =
      real.MapBufferRange (ATOMIC_COUNTER_BUFFER, 0, sizeof *taps, GL_MAP_READ_BIT);
  traffic.passes++;
  traffic.taps += *taps;
  traffic.bytes += count_bytes ();
  real.DeleteBuffers (1, &counter);
}

static gboolean
print_traffic (GstGLContext *context, const gchar *effects, GError **error)
{
  g_autofree gchar *launch = g_strdup_printf ("glfxbin effects=\"%s\"", effects);
  g_autoptr (BenchRunner) runner = bench_runner_new (SOURCE, launch, N_BOXES, context, error);

  traffic = (struct Traffic){ 0 };
  if (!runner || !bench_runner_run_frame (runner, error))
    return FALSE;
  g_print ("%3u passes %7.1f million taps %6.1f MB  %s\n", traffic.passes, traffic.taps / 1e6,
      traffic.bytes / 1e6, effects);
  return TRUE;
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;

  g_setenv ("GLFX_DEBUG", "as-gpu", TRUE);
  gst_init (NULL, NULL);

  g_autoptr (GstGLContext) context = bench_context_new (&error);
  if (context) {
    real = *context->gl_vtable;
    bind_buffer_base = gst_gl_context_get_proc_address (context, "glBindBufferBase");
    context->gl_vtable->ShaderSource = set_source;
    context->gl_vtable->DrawArrays = draw;
  }
  for (gint i = 1; !error && i < argc; i++)
    print_traffic (context, argv[i], &error);
  if (error)
    g_printerr ("%s\n", error->message);
  return error ? EXIT_FAILURE : EXIT_SUCCESS;
}
