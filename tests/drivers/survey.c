/* Runs every effect in four formats on whatever driver the environment picks, for ./dev drivers.
 * It prints a line for each case, and GLFX_SURVEY says what else it does:
 *
 *   record    saves the frames in the folder GLFX_SURVEY_FRAMES
 *   pixels    compares with those
 *   compile   only looks for errors, as the driver has no GPU to draw with
 *   lesser    the same, but an effect may be refused with the renderer's name
 */

#include "effects.h"
#include "suite.h"

#include <fcntl.h>
#include <gst/gl/gstglfuncs.h>
#include <stdio.h>
#include <unistd.h>

/* What the effects' defaults do not reach. %s is a mask, or a LUT. */
static const gchar *const variants[] = {
  "blur radius=3",
  "lensblur radius=60 ! fit width=64 height=64",
  "blur radius=300 linear-light=true",
  "blur radius=12 mask=%s mask-wave=0.02",
  "blur quality=4 directions=8 dither=true",
  "motionblur quality=16 ! radialblur quality=16",
  "redact style=oval box=20%,20%,40%,50%",
  "redact style=erase box=20%,20%,40%,50%",
  "redact style=mosaic region-width=0.6 region-shape=ellipse region-feather=4",
  "redact region-x=0.21 region-y=0.31",
  "grade exposure=0.5 lut=%s",
  "theatre subject=%s",
  "shader fragment='void mainImage (out vec4 c, vec2 p) { c = texture (iChannel0, p / 99.0); }'",
  "blur mask=%s mask-grow=9 mask-feather=4 polygon=9,9,140,20,60,80 region-feather=5",
};

static const gchar *const formats[] = { "I420", "NV12", "P010_10LE", "RGBA" };

static GstGLFuncs real;
static gsize log_read;

static gboolean
is_mode (const gchar *mode)
{
  return g_strcmp0 (g_getenv ("GLFX_SURVEY"), mode) == 0;
}

/* Compilers complain on the standard error, which goes to a file. */
static gboolean
has_complained (void)
{
  g_autofree gchar *log = NULL;
  gsize size = 0;

  fflush (stderr);
  fail_unless (g_file_get_contents (temp_path ("stderr"), &log, &size, NULL));
  return g_regex_match_simple (
      "fail|error|abort", log + log_read, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static void
forget_complaints (void)
{
  log_read = lseek (STDERR_FILENO, 0, SEEK_CUR);
}

/* Answers a canary's test as the GPU would: a draw is skipped if the compiler has given up. */
static void GSTGLAPI
read_pixels (
    GLint x, GLint y, GLsizei width, GLsizei height, GLenum format, GLenum type, GLvoid *pixels)
{
  if (width != 1 || height != 1 || !pixels) {
    /* Nothing was drawn, and to read a frame Mesa may wait for a fence, which the stand-in for the
     * kernel never signals. */
    real.Flush ();
    return;
  }
  real.ReadPixels (x, y, width, height, format, type, pixels);
  memcpy (pixels, has_complained () ? (guint8[4]){ 0 } : (guint8[]){ 51, 153, 204, 255 }, 4);
}

static gchar *
describe_case (gint index)
{
  if (index < effects_count ())
    return g_strdup (effect_launch (index));

  const gchar *variant = variants[index - effects_count ()];
  g_autoptr (Picture) mask = scene_edge (24, 16, 9, 0xffffffff, 0xff000000);
  return g_strdup_printf (variant,
      strstr (variant, "lut")
          ? temp_text ("swap.cube",
                "LUT_3D_SIZE 2\n0 0 0\n0 1 0\n1 0 0\n1 1 0\n0 0 1\n0 1 1\n1 0 1\n1 1 1\n")
          : temp_png ("mask.png", mask));
}

static void
check_pixels (GstSample *output, gint index)
{
  g_autofree gchar *path = g_strdup_printf ("%s/%d", g_getenv ("GLFX_SURVEY_FRAMES"), index);
  g_autoptr (Picture) actual = frame_decode (output);
  Picture expected = { actual->width, actual->height };

  if (is_mode ("record")) {
    fail_unless (g_file_set_contents (
        path, (gchar *) actual->pixels, sizeof (Pixel) * actual->width * actual->height, NULL));
  } else if (is_mode ("pixels")) {
    fail_unless (g_file_get_contents (path, (gchar **) &expected.pixels, NULL, NULL));
    assert_psnr (actual, &expected, 45, "against llvmpipe");
    g_free (expected.pixels);
  }
}

GST_START_TEST (runs_or_is_refused)
{
  const gchar *format = formats[__i__ % G_N_ELEMENTS (formats)];
  g_autofree gchar *effects = describe_case (__i__ / G_N_ELEMENTS (formats));
  g_autofree gchar *fields = g_strconcat ("format=", format, NULL);
  g_autoptr (Picture) photo = scene_photo (150, 90);
  g_autoptr (GstSample) input = frame_encode (photo, fields);
  g_autoptr (Rig) rig = rig_new_bin ("%s", effects);
  g_autofree gchar *renderer = NULL;
  g_autofree gchar *error = NULL;

  forget_complaints ();
  g_print ("case: %s in %s\n", effects, format);

  g_autoptr (GstSample) output = rig_try (rig, input, &error);
  g_object_get (rig->subject, "renderer", &renderer, NULL);
  g_print ("renderer: %s\n", renderer);
  /* A context is probed by trying what it may lack. */
  if (__i__ == 0)
    g_free (context_take_gl_error ());
  if (error && is_mode ("lesser")) {
    assert_mentions (error, renderer);
    g_free (context_take_gl_error ());
    g_print ("refused: %s\n", error);
    return;
  }
  fail_if (error, "%s in %s: %s", effects, format, error);
  fail_if (has_complained (), "%s in %s: the compiler complains", effects, format);
  check_pixels (output, __i__);
  g_print ("ran\n");
}
GST_END_TEST

void
add_tests (TCase *tests)
{
  GstGLFuncs *gl = context_get ()->gl_vtable;

  dup2 (open (temp_path ("stderr"), O_WRONLY | O_CREAT, 0600), STDERR_FILENO);
  real = *gl;
  if (is_mode ("compile") || is_mode ("lesser"))
    gl->ReadPixels = read_pixels;
  tcase_add_loop_test (tests, runs_or_is_refused, 0,
      (effects_count () + G_N_ELEMENTS (variants)) * G_N_ELEMENTS (formats));
}
