#include "cases.h"

#define GL_RGBA_1080P                                            \
  "video/x-raw,format=RGBA,width=1920,height=1080 ! glupload ! " \
  "video/x-raw(memory:GLMemory),texture-target=2D"

const BenchCase bench_cases[] = {
  { "copy", "gleffects_identity" },
  { "blur 4", "glfxblur radius=4", .at_most = 12 },
  { "blur 16", "glfxblur radius=16", .at_most = 3 },
  { "blur 32", "glfxblur radius=32", .at_most = 3 },
  { "blur 128", "glfxblur radius=128", .at_most = 3 },
  { "blur 512", "glfxblur radius=512", .at_most = 3 },
  { "sampled 16", "glfxblur radius=16 quality=8 directions=16", .at_least = 20, .unit = "blur 16" },
  { "motion 64", "glfxmotionblur length=64", .at_most = 10 },
  { "motion 256", "glfxmotionblur length=256", .at_most = 13 },
  { "radial", "glfxradialblur", .at_most = 13 },
  { "pixelate", "glfxpixelate sample=average", .at_most = 3 },
};

const gsize bench_n_cases = G_N_ELEMENTS (bench_cases);

const BenchCase *
bench_case_get_unit (const BenchCase *bench_case)
{
  if (!bench_case->unit)
    return bench_cases;

  for (const BenchCase *earlier = bench_cases; earlier < bench_case; earlier++) {
    if (g_str_equal (earlier->label, bench_case->unit))
      return earlier;
  }
  g_error ("No case before \"%s\" is labelled \"%s\"", bench_case->label, bench_case->unit);
}

const gchar *
bench_case_get_input (const BenchCase *bench_case)
{
  return bench_case->input ? bench_case->input : GL_RGBA_1080P;
}
