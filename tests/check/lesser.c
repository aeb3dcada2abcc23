/* Lesser GPUs, made of this one by answering some of GL's calls as they do. An effect runs right,
 * or is refused with the renderer's name and the cause. */

#include "suite.h"

#include <gst/gl/gstglfuncs.h>

static GstGLFuncs real;

/* Each test has a process, and so a context, of its own. */
static GstGLFuncs *
get_functions (void)
{
  real = *context_get ()->gl_vtable;
  return context_get ()->gl_vtable;
}

static void
assert_refused (Rig *rig, const gchar *cause)
{
  g_autoptr (Picture) input = scene_photo (32, 24);
  g_autofree gchar *error = rig_error (rig, input);
  g_autofree gchar *renderer = NULL;

  g_object_get (rig->subject, "renderer", &renderer, NULL);
  fail_unless (renderer && *renderer);
  assert_mentions (error, renderer);
  assert_mentions (error, cause);
}

static gboolean skipping;

static void GSTGLAPI
skip_draw (GLenum mode, GLint first, GLsizei count)
{
  if (!skipping)
    real.DrawArrays (mode, first, count);
}

GST_START_TEST (a_skipped_draw_is_no_frame)
{
  g_setenv ("GLFX_DEBUG", "as-gpu", TRUE);
  get_functions ()->DrawArrays = skip_draw;

  g_autoptr (Rig) rig = rig_new_bin ("vignette");
  g_autoptr (Picture) input = scene_photo (32, 24);

  picture_free (rig_render (rig, input));
  skipping = TRUE;

  g_autoptr (Rig) foggy = rig_new_bin ("fog");
  assert_refused (foggy, "does not run a shader");
}
GST_END_TEST

/* As r300's driver does with a shader that is too long. */
static void GSTGLAPI
paint_users_shader_black (GLuint shader, GLsizei count, const char **texts, const GLint *lengths)
{
  const char *black = "#version 100\nvoid main () { gl_FragColor = vec4 (0.0, 0.0, 0.0, 1.0); }";

  real.ShaderSource (shader, count, strstr (texts[0], "too_long") ? &black : texts, lengths);
}

GST_START_TEST (a_replaced_shader_is_no_frame)
{
  skip_unless (GST_GL_HAVE_GLES2, "no GLES");
  g_setenv ("GST_GL_API", "gles2", TRUE);
  g_setenv ("MESA_GLES_VERSION_OVERRIDE", "2.0", TRUE);
  skip_unless (context_is_llvmpipe (), "only Mesa can be made to offer GLES 2");
  get_functions ()->ShaderSource = paint_users_shader_black;

  g_autoptr (Rig) rig = rig_new_bin ("shader modifier='float too_long = 1.0; discard;'");
  assert_refused (rig, "does not run a shader");
}
GST_END_TEST

static void GSTGLAPI
lower_precision (GLuint shader, GLsizei count, const char **texts, const GLint *lengths)
{
  g_autoptr (GString) text = g_string_new (texts[0]);

  g_string_replace (text, "highp", "mediump", 0);
  real.ShaderSource (shader, 1, (const char **) &text->str, NULL);
}

/* On GLES, llvmpipe works mediump out in 16 bits, as a Mali-400 does everything. */
GST_START_TEST (half_precision_is_refused)
{
  skip_unless (GST_GL_HAVE_GLES2, "no GLES");
  g_setenv ("GST_GL_API", "gles2", TRUE);
  skip_unless (context_is_llvmpipe (), "other drivers may work mediump out in 32 bits");
  get_functions ()->ShaderSource = lower_precision;

  g_autoptr (Rig) rig = rig_new_bin ("blur");
  assert_refused (rig, "precision");
}
GST_END_TEST

GST_START_TEST (a_table_needs_float_textures)
{
  skip_unless (GST_GL_HAVE_GLES2, "no GLES");
  g_setenv ("GST_GL_API", "gles2", TRUE);
  g_setenv ("MESA_GLES_VERSION_OVERRIDE", "2.0", TRUE);
  g_setenv ("MESA_EXTENSION_OVERRIDE", "-GL_OES_texture_float", TRUE);
  skip_unless (context_is_llvmpipe (), "only Mesa can be made to hide an extension");

  g_autoptr (Rig) rig =
      rig_new_bin ("grade lut=%s", temp_text ("a.cube", "LUT_1D_SIZE 2\n1 1 1\n0 0 0\n"));
  assert_refused (rig, "no floating-point textures");
}
GST_END_TEST

static GLint least_channels, most_bits;

static GLenum GSTGLAPI
refuse_target (GLenum target)
{
  enum {
    RED_SIZE = 0x8212,
    BLUE_SIZE = 0x8214,
    COMPONENT_TYPE = 0x8211,
  };
  GLint red, blue, type;

  real.GetFramebufferAttachmentParameteriv (target, GL_COLOR_ATTACHMENT0, RED_SIZE, &red);
  real.GetFramebufferAttachmentParameteriv (target, GL_COLOR_ATTACHMENT0, BLUE_SIZE, &blue);
  real.GetFramebufferAttachmentParameteriv (target, GL_COLOR_ATTACHMENT0, COMPONENT_TYPE, &type);
  if ((least_channels > 2 && blue == 0) || (red > most_bits && type != GL_FLOAT))
    return GL_FRAMEBUFFER_UNSUPPORTED;
  return real.CheckFramebufferStatus (target);
}

static const struct {
  const gchar *like, *fields;
  gint least_channels, most_bits;
} targets[] = {
  { "a Pi 4", "format=P010_10LE", 1, 10 },
  { "a Pi 3", "format=I420", 4, 8 },
  { "a Pi 3", "format=NV12", 4, 8 },
};

GST_START_TEST (video_takes_a_format_that_can_be_drawn_into)
{
  g_setenv ("GLFX_DEBUG", "as-gpu", TRUE);
  least_channels = targets[__i__].least_channels;
  most_bits = targets[__i__].most_bits;
  get_functions ()->CheckFramebufferStatus = refuse_target;

  g_autoptr (Rig) rig = rig_new_bin ("blur radius=0 tint=#ff8040");
  g_autoptr (Picture) white = scene_flat (32, 24, 0xffffffff);
  g_autoptr (Picture) actual = rig_render_as (rig, white, targets[__i__].fields);
  g_autoptr (Picture) expected = scene_flat (32, 24, 0xffff8040);

  assert_within (actual, expected, 2, "%s on %s", targets[__i__].fields, targets[__i__].like);
}
GST_END_TEST

enum {
  MAX_SIZE = 256
};

static void GSTGLAPI
limit_size (GLenum name, GLint *value)
{
  real.GetIntegerv (name, value);
  if (name == GL_MAX_TEXTURE_SIZE)
    *value = MAX_SIZE;
}

static const gchar *const reaching[] = { "glfxmotionblur", "glfxmotionblur length=90 angle=50",
  "glfxradialblur strength=0.3", "glfxblur radius=7", "glfxpixelate size=7" };

GST_START_TEST (a_frame_of_the_greatest_size)
{
  get_functions ()->GetIntegerv = limit_size;

  g_autoptr (Rig) rig = rig_new ("%s", reaching[__i__]);
  g_autoptr (Picture) input = scene_photo (MAX_SIZE, MAX_SIZE);
  g_auto (Outcome) outcome = outcome_of (rig, input, 1);

  assert_psnr (outcome.actual, outcome.expected, 42, "%s", reaching[__i__]);
}
GST_END_TEST

/* The first needs no more than the frame's size, and the second no more than the limit. */
GST_START_TEST (a_mask_may_be_larger_than_a_texture)
{
  get_functions ()->GetIntegerv = limit_size;

  const gint width = __i__ ? MAX_SIZE : 32;
  g_autoptr (Picture) mask = scene_edge (384, 300, 192, 0xffffffff, 0xff000000);
  g_autoptr (Rig) rig = rig_new (BLACKOUT " mask=%s", temp_png ("large.png", mask));
  g_autoptr (Picture) actual = coverage_measure (rig, width, 8, NULL, 0);

  FOR_EACH_PIXEL (actual, x, y) {
    if (ABS (x + 0.5 - width / 2.) > 1)
      fail_unless ((*picture_at (actual, x, y))[0] == (x < width / 2), "at %d, %d", x, y);
  }
}
GST_END_TEST

void
add_tests (TCase *tests)
{
  isolate_tests ();
  tcase_add_checked_fixture (tests, NULL, context_release);
  tcase_add_test (tests, a_skipped_draw_is_no_frame);
  tcase_add_test (tests, a_replaced_shader_is_no_frame);
  tcase_add_test (tests, half_precision_is_refused);
  tcase_add_test (tests, a_table_needs_float_textures);
  add_table_test (tests, video_takes_a_format_that_can_be_drawn_into, targets);
  add_table_test (tests, a_frame_of_the_greatest_size, reaching);
  tcase_add_loop_test (tests, a_mask_may_be_larger_than_a_texture, 0, 2);
}
