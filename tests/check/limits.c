/* Input far past each limit is refused within a second of work, and under a cap on memory. */
#include "suite.h"

#include <sys/resource.h>
#include <unistd.h>

#define ALLOWANCE (128 << 20)

static struct rlimit usual;

static void
lift_cap (void)
{
  setrlimit (RLIMIT_DATA, &usual);
}

/* Beyond what the process has now, which is mostly GL's. */
static void
cap_memory (void)
{
  g_autofree gchar *error = effects_error ("pixelate");
  g_autofree gchar *status = NULL;

  fail_if (error, "%s", error);
  fail_unless (g_file_get_contents ("/proc/self/status", &status, NULL, NULL));

  const rlim_t kib = g_ascii_strtoull (strstr (status, "VmData:") + strlen ("VmData:"), NULL, 10);
  fail_if (setrlimit (RLIMIT_DATA, &(struct rlimit){ kib * 1024 + ALLOWANCE, usual.rlim_max }));
}

/* Counts the processor's time, which does not depend on what else the machine is doing. */
#define assert_refused(call, cause)                                                     \
  G_STMT_START                                                                          \
  {                                                                                     \
    const clock_t start = clock ();                                                     \
    g_autofree gchar *error = call;                                                     \
    assert_mentions (error, cause);                                                     \
    fail_unless (strlen (error) < 1000, "the error is too long to read");               \
    fail_unless (clock () - start < CLOCKS_PER_SEC, "over a second to say: %s", error); \
  }                                                                                     \
  G_STMT_END

static const struct {
  const gchar *start, *repeated;
  gint times;
  const gchar *cause;
} descriptions[] = {
  { "blur", " ! blur", 1000000, "64" },
  { "blur", "!blur", 13000, "256" },
  { "", "[", 65000, "16" },
  { "", "[]|", 21000, "256" },
};

GST_START_TEST (descriptions_past_a_limit)
{
  g_autoptr (GString) text = g_string_new (descriptions[__i__].start);

  for (gint i = 0; i < descriptions[__i__].times; i++)
    g_string_append (text, descriptions[__i__].repeated);
  assert_refused (effects_error ("%s", text->str), descriptions[__i__].cause);
}
GST_END_TEST

/* Each starts with its text and goes on with zeros, which take no room on disk. */
static const struct {
  const gchar *setting, *text;
  gint64 mebibytes;
  const gchar *cause;
} files[] = {
  { "shader fragment-location", "void main () {}", 8192, "1 MiB" },
  { "shader modifier-location", ";", 8192, "1 MiB" },
  { "grade lut", "LUT_3D_SIZE 2\n", 8192, "limit" },
  { "grade lut", "LUT_3D_SIZE 256\n", 100, "129" },
  { "grade lut", "LUT_3D_SIZE 2000000000\n", 1, "129" },
  { "grade lut", "LUT_1D_SIZE 2000000000\n", 1, "65536" },
  { "blur mask", "A film, given by mistake", 8192, "huge" },
};

GST_START_TEST (files_past_a_limit)
{
  const gchar *path = temp_text ("huge", files[__i__].text);

  fail_if (truncate (path, files[__i__].mebibytes << 20));
  assert_refused (effects_error ("%s=%s", files[__i__].setting, path), files[__i__].cause);
}
GST_END_TEST

static const struct {
  const gchar *setting;
  guint16 width, height;
  const gchar *cause;
} images[] = {
  { "blur mask", 9000, 9000, "64 megapixels" },
  { "theatre background", 65000, 65000, "64 megapixels" },
  { "shader modifier='uniform sampler2D s; gl_FragColor = texture2D (s, v_texcoord);' uniforms=s",
      1100, 65000, "64 megapixels" },
};

/* Only the header says so: decoding such a picture would take more than the allowance. */
GST_START_TEST (images_past_a_limit)
{
  static const guint8 frame_header[] = { 0xff, 0xc0, 0, 17, 8 };
  g_autoptr (Picture) small = scene_flat (8, 8, 0xff000000);
  const gchar *path = temp_jpeg ("huge.jpg", small, 1);
  g_autofree gchar *bytes = NULL;
  gsize size, at = 0;

  fail_unless (g_file_get_contents (path, &bytes, &size, NULL));
  while (memcmp (bytes + at, frame_header, sizeof frame_header) != 0)
    at++;

  const guint16 sides[] = { GUINT16_TO_BE (images[__i__].height),
    GUINT16_TO_BE (images[__i__].width) };
  memcpy (bytes + at + sizeof frame_header, sides, sizeof sides);
  fail_unless (g_file_set_contents (path, bytes, size, NULL));
  assert_refused (effects_error ("%s=%s", images[__i__].setting, path), images[__i__].cause);
}
GST_END_TEST

/* The source makes no frame of that size, as the caps alone must be refused. */
#define HUGE_FRAMES                       \
  "fakesrc sizetype=fixed format=time ! " \
  "video/x-raw,format=RGBA,width=SIDE,height=20000,framerate=25/1"

static const gchar *const pipelines[] = {
  HUGE_FRAMES " ! glfxbin effects=blur ! fakesink",
  "videotestsrc ! glfxbin name=fx effects=\"blur mask=@m\" ! fakesink " HUGE_FRAMES " ! fx.sink_m",
  "gltestsrc ! video/x-raw(memory:GLMemory),width=SIDE,height=20000 ! glfxblur ! fakesink",
};

GST_START_TEST (frames_past_the_texture_size)
{
  g_autofree gchar *side = g_strdup_printf ("%d", context_get_max_texture_size () + 2);
  g_autoptr (GString) launch = g_string_new (pipelines[__i__]);

  g_string_replace (launch, "SIDE", side, 0);

  g_autoptr (GstElement) pipeline = pipeline_new ("%s", launch->str);

  assert_refused (pipeline_error (pipeline), "texture size");
  /* The stock source tries to make such a texture. */
  if (g_str_has_prefix (pipelines[__i__], "gltestsrc"))
    g_free (context_take_gl_error ());
}
GST_END_TEST

void
add_tests (TCase *tests)
{
  getrlimit (RLIMIT_DATA, &usual);
  tcase_add_checked_fixture (tests, cap_memory, lift_cap);
  add_table_test (tests, descriptions_past_a_limit, descriptions);
  add_table_test (tests, files_past_a_limit, files);
  add_table_test (tests, images_past_a_limit, images);
  add_table_test (tests, frames_past_the_texture_size, pipelines);
}
