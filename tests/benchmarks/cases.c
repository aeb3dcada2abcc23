#include "cases.h"

#define GL_RGBA(size) \
  "video/x-raw,format=RGBA," size " ! glupload ! video/x-raw(memory:GLMemory),texture-target=2D"
#define I420(size) "video/x-raw,format=I420," size
#define FULL_HD "width=1920,height=1080"
#define ULTRA_HD "width=3840,height=2160"

#define TEN(link) link link link link link link link link link link
#define LINK "blur radius=32 ! vignette ! "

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
  { "box", "glfxblur region-x=0.3 region-y=0.3 region-width=0.3163 region-height=0.3163",
      .at_most = 1.7 },
  { "blur 32 4K", "glfxblur radius=32", .at_most = 4.4, .unit = "blur 32",
      .input = GL_RGBA (ULTRA_HD) },
  { "bin I420", "glfxbin effects=\"blur radius=32\"", .input = I420 (FULL_HD) },
  { "bin I420 4K", "glfxbin effects=\"blur radius=32\"", .at_most = 4.4, .unit = "bin I420",
      .input = I420 (ULTRA_HD) },
  { "bin I420 faces", "glfxbin effects=\"redact style=mosaic roi=*\"", .input = I420 (FULL_HD),
      .n_boxes = 4 },
  { "sweep blur", "glfxbin effects=\"blur animate=radius:0=0.5,1=16,1.5=256\"",
      .input = I420 (FULL_HD) },
  { "sweep motion", "glfxbin effects=\"motionblur animate=length:0=1,1=64\"",
      .input = I420 (FULL_HD) },
  { "sweep pixelate", "glfxbin effects=\"pixelate animate=size:0=2,1=16\"",
      .input = I420 (FULL_HD) },
  { "2 effects", "glfxgroup effects=\"" LINK "[ ]\"" },
  { "20 effects", "glfxgroup effects=\"" TEN (LINK) "[ ]\"", .at_most = 11, .unit = "2 effects" },
  { "40 boxes", "glfxredact style=mosaic roi=*", .n_boxes = 40 },
  { "400 boxes", "glfxredact style=mosaic roi=*", .at_most = 11, .unit = "40 boxes",
      .n_boxes = 400 },
  { "4000 boxes", "glfxredact style=mosaic roi=*", .at_most = 11, .unit = "400 boxes",
      .n_boxes = 4000 },
  { "theatre", "glfxtheatre", .at_most = 6 },
  { "bloom", "glfxbloom", .at_most = 5 },
  { "vignette", "glfxvignette" },
  { "modifier", "glfxshader modifier=\"gl_FragColor.rgb *= v_texcoord.x;\"", .unit = "vignette" },
  { "water", "glfxwater" },
  { "fog", "glfxfog" },
  { "fireflies", "glfxfireflies" },
  { "overlay", "glfxoverlay image=docs/pictures/sources/coffee.jpg corner=24 outline=4 shadow=24",
      .at_most = 2 },
  { "sharpen", "glfxsharpen", .at_most = 8 },
  { "grain", "glfxgrain", .at_most = 2 },
  { "frameblend", "glfxframeblend", .at_most = 3 },
  { "spin", "glfxspinblur", .at_most = 13 },
  { "lens 3", "glfxlensblur radius=3.4", .at_most = 16 },
  { "lens 16", "glfxlensblur", .at_most = 16 },
  { "lens 64", "glfxlensblur radius=64", .at_most = 16 },
  { "fit", "glfxfit width=1920 height=1080", .at_most = 4,
      .input = GL_RGBA ("width=1080,height=1920") },
  { "looks apart",
      "glfxgrade exposure=0.2 ! glfxvignette ! glfxgrade saturation=0.5 ! "
      "glfxvignette amount=0.2" },
  { "looks fused",
      "glfxgroup effects=\"grade exposure=0.2 ! vignette ! grade saturation=0.5 ! "
      "vignette amount=0.2\"",
      .at_most = 0.6, .unit = "looks apart" },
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
  return bench_case->input ? bench_case->input : GL_RGBA (FULL_HD);
}
