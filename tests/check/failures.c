/* Makes GL fail at each call in turn. The frame must come out right, or not at all and with one
 * error. */
#include "effects.h"
#include "suite.h"

#include <gst/gl/gstglfuncs.h>

enum {
  CONTEXT_LOST = 0x0507
};

typedef enum {
  NEW_SHADER,
  NEW_PROGRAM,
  COMPILE,
  LINK,
  NEW_TEXTURE,
  UPLOAD,
  TARGET,
  DRAW,
  LOSE_CONTEXT,
  READ,
  /* Only a frame of another texture target is copied. */
  COPY,
} Fault;

static GstGLFuncs real;
/* The test's thread touches this only while the GL thread is idle. */
static struct {
  Fault fault;
  /* The call of that kind that fails, counting from 1, and those so far. */
  gint nth, calls;
  GLenum error;
} plan;

static gboolean
fails (Fault fault, GLenum error)
{
  if (fault != plan.fault || ++plan.calls != plan.nth)
    return FALSE;
  plan.error = error;
  return TRUE;
}

static GLenum GSTGLAPI
get_error (void)
{
  const GLenum error = plan.error;

  /* A lost context stays lost. */
  if (error != CONTEXT_LOST)
    plan.error = GL_NO_ERROR;
  return error ? error : real.GetError ();
}

static GLuint GSTGLAPI
create_shader (GLenum type)
{
  return fails (NEW_SHADER, GL_OUT_OF_MEMORY) ? 0 : real.CreateShader (type);
}

static GLuint GSTGLAPI
create_program (void)
{
  return fails (NEW_PROGRAM, GL_OUT_OF_MEMORY) ? 0 : real.CreateProgram ();
}

static void GSTGLAPI
compile_shader (GLuint shader)
{
  if (!fails (COMPILE, GL_NO_ERROR))
    real.CompileShader (shader);
}

static void GSTGLAPI
link_program (GLuint program)
{
  if (!fails (LINK, GL_NO_ERROR))
    real.LinkProgram (program);
}

/* NOLINTBEGIN(readability-function-size): the signatures are GL's. */
static void GSTGLAPI
tex_image (GLenum target, GLint level, GLint internal_format, GLsizei width, GLsizei height,
    GLint border, GLenum format, GLenum type, const GLvoid *pixels)
{
  if (!fails (NEW_TEXTURE, GL_OUT_OF_MEMORY))
    real.TexImage2D (target, level, internal_format, width, height, border, format, type, pixels);
}

static void GSTGLAPI
tex_sub_image (GLenum target, GLint level, GLint x, GLint y, GLsizei width, GLsizei height,
    GLenum format, GLenum type, const GLvoid *pixels)
{
  if (!fails (UPLOAD, GL_OUT_OF_MEMORY))
    real.TexSubImage2D (target, level, x, y, width, height, format, type, pixels);
}

static void GSTGLAPI
copy_tex_sub_image (GLenum target, GLint level, GLint to_x, GLint to_y, GLint x, GLint y,
    GLsizei width, GLsizei height)
{
  if (!fails (COPY, GL_OUT_OF_MEMORY))
    real.CopyTexSubImage2D (target, level, to_x, to_y, x, y, width, height);
}
/* NOLINTEND(readability-function-size) */

static GLenum GSTGLAPI
check_framebuffer_status (GLenum target)
{
  return fails (TARGET, GL_NO_ERROR) ? GL_FRAMEBUFFER_UNSUPPORTED
                                     : real.CheckFramebufferStatus (target);
}

static void GSTGLAPI
draw_arrays (GLenum mode, GLint first, GLsizei count)
{
  if (!fails (DRAW, GL_OUT_OF_MEMORY) && !fails (LOSE_CONTEXT, CONTEXT_LOST) &&
      plan.error != CONTEXT_LOST)
    real.DrawArrays (mode, first, count);
}

static void GSTGLAPI
read_pixels (
    GLint x, GLint y, GLsizei width, GLsizei height, GLenum format, GLenum type, GLvoid *pixels)
{
  if (!fails (READ, GL_OUT_OF_MEMORY))
    real.ReadPixels (x, y, width, height, format, type, pixels);
}

static void
arm (GstGLContext *context, gpointer unused)
{
  GstGLFuncs *gl = context->gl_vtable;

  real = *gl;
  gl->GetError = get_error;
  gl->CreateShader = create_shader;
  gl->CreateProgram = create_program;
  gl->CompileShader = compile_shader;
  gl->LinkProgram = link_program;
  gl->TexImage2D = tex_image;
  gl->TexSubImage2D = tex_sub_image;
  gl->CopyTexSubImage2D = copy_tex_sub_image;
  gl->CheckFramebufferStatus = check_framebuffer_status;
  gl->DrawArrays = draw_arrays;
  gl->ReadPixels = read_pixels;
}

static void
disarm (GstGLContext *context, gpointer unused)
{
  if (context->gl_vtable->GetError == get_error)
    *context->gl_vtable = real;
}

/* What comes out while the planned fault strikes, or NULL after the one error. */
static Picture *
attempt (const gchar *launch, const gchar *fields, Fault fault, gint nth)
{
  g_autoptr (Picture) input = scene_noise (16, 8, 1);
  g_autoptr (GstSample) frame = frame_encode (input, fields);
  g_autoptr (Rig) rig = rig_new_launch ("%s", launch);
  g_autofree gchar *error = NULL;

  gst_gl_context_thread_add (context_get (), disarm, NULL);
  plan.fault = fault;
  plan.nth = nth;
  plan.calls = 0;
  plan.error = GL_NO_ERROR;
  gst_gl_context_thread_add (context_get (), arm, NULL);
  g_autoptr (GstSample) output = rig_try (rig, frame, &error);
  gst_gl_context_thread_add (context_get (), disarm, NULL);

  g_autofree gchar *second = message_take_text (gst_bus_pop (rig->bus));
  GST_INFO ("fault %d at call %d: %s", fault, nth, GST_STR_NULL (error));
  fail_if (second, "fault %d at call %d: \"%s\" followed \"%s\"", fault, nth, second, error);
  /* One failure brings on others. */
  g_free (context_take_gl_error ());
  return output ? frame_decode (output) : NULL;
}

/* Returns how many of the failures stopped the stream. The others must have done no harm. */
static gint
fail_each_call (const gchar *launch, const gchar *fields, Fault fault)
{
  g_autoptr (Picture) expected = attempt (launch, fields, fault, 0);
  gint n_errors = 0;

  fail_unless (expected, "%s does not run", launch);
  for (gint nth = 1, calls = plan.calls; nth <= calls; nth++) {
    g_autoptr (Picture) actual = attempt (launch, fields, fault, nth);

    if (actual)
      assert_within (actual, expected, 0, "%s, fault %d at call %d", launch, fault, nth);
    n_errors += !actual;
  }
  return n_errors;
}

GST_START_TEST (no_failure_of_gl_lets_a_wrong_frame_through)
{
  g_autoptr (Picture) mask = scene_flat (4, 4, 0xffe0e0e0);
  g_autofree gchar *chain = g_strdup_printf (
      "glfxbin effects=\"pixelate size=3 mask='%s' ! shader modifier='if (width < 0.0) discard;'\"",
      temp_png ("mask.png", mask));
  const gint objects = context_count_objects ();
  gint n_errors = fail_each_call (chain, "format=RGBA", __i__);

  n_errors += fail_each_call ("glfxbin effects=\"blur radius=3\"", "format=I420", __i__);
  /* This one shares a pass, or takes its own if that fails to compile. */
  n_errors +=
      fail_each_call ("glfxbin effects=\"shader modifier='gl_FragColor.rg = gl_FragColor.gr;'\"",
          "format=RGBA", __i__);
  fail_unless (n_errors > 0 || __i__ == READ, "no call failed");
  fail_unless_equals_int (context_count_objects (), objects);
}
GST_END_TEST

GST_START_TEST (a_failed_copy_is_an_error)
{
  skip_unless (
      gst_gl_context_get_gl_api (context_get ()) != GST_GL_API_GLES2, "rectangle textures");
  fail_unless (fail_each_call ("glfxbin ! video/x-raw(memory:GLMemory),texture-target=rectangle "
                               "! glfxbin effects=vignette",
      "format=RGBA", COPY));
}
GST_END_TEST

/* After a failure, an effect goes on with pictures that have no texture. */
GST_START_TEST (every_effect_survives_a_failure)
{
  g_autofree gchar *effect = g_strescape (effect_launch (__i__), NULL);
  const gchar *region = g_str_equal (effect_name (__i__), "glfxfit") ? "" : "region-x=0.2";
  g_autofree gchar *chain =
      g_strdup_printf ("glfxbin effects=\"[ %s %s ] ! blur\"", region, effect);

  fail_unless (fail_each_call (chain, "format=I420", NEW_TEXTURE));
  fail_unless (fail_each_call (chain, "format=RGBA", LINK));
}
GST_END_TEST

static GstPadProbeReturn
count_if_not_black (GstPad *pad, GstPadProbeInfo *info, gpointer count)
{
  static const guint8 black[16 * 8];

  if (gst_buffer_memcmp (info->data, 0, black, sizeof black) != 0)
    g_atomic_int_inc ((gint *) count);
  return GST_PAD_PROBE_OK;
}

#define GREY "video/x-raw,format=GRAY8,width=16,height=8,framerate=30/1"

static const struct {
  const gchar *launch, *cause;
} broken_layers[] = {
  { "videotestsrc pattern=white ! identity error-after=1", "as requested" },
  { "videotestsrc pattern=white ! identity error-after=4", "as requested" },
  { "videotestsrc pattern=white is-live=true ! identity error-after=4", "as requested" },
  { "fakesrc format=time sizetype=fixed sizemax=5 filltype=zero ! " GREY, "too small" },
};

GST_START_TEST (a_layer_that_fails_uncovers_nothing)
{
  g_autoptr (GstElement) pipeline =
      pipeline_new ("videotestsrc pattern=white ! " GREY " ! glfxbin name=fx effects=\"" BLACKOUT
                    " mask=@m\" ! fakesink sync=true %s ! fx.sink_m",
          broken_layers[__i__].launch);
  g_autoptr (GstElement) bin = gst_bin_get_by_name (GST_BIN (pipeline), "fx");
  g_autoptr (GstPad) pad = gst_element_get_static_pad (bin, "src");
  static gint uncovered;

  gst_pad_add_probe (pad, GST_PAD_PROBE_TYPE_BUFFER, count_if_not_black, &uncovered, NULL);

  g_autofree gchar *error = pipeline_error (pipeline);
  assert_mentions (error, broken_layers[__i__].cause);
  fail_unless_equals_int (uncovered, 0);
}
GST_END_TEST

void
add_tests (TCase *tests)
{
  tcase_add_loop_test (tests, no_failure_of_gl_lets_a_wrong_frame_through, 0, COPY);
  tcase_add_test (tests, a_failed_copy_is_an_error);
  add_table_test (tests, a_layer_that_fails_uncovers_nothing, broken_layers);
  if (is_thorough ())
    add_effects_test (tests, every_effect_survives_a_failure);
}
