/* After the first frame, no program is compiled for a mere change of value or count. */
#include "suite.h"

#define FRAMES 75

static const gchar *const formats[] = { "format=I420", "format=RGBA" };

/* With @has_boxes, up to five of any size come and go, but none at first. */
static void
check (const gchar *effects, gboolean has_boxes)
{
  g_autoptr (Picture) photo = scene_photo (320, 180);

  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++) {
    g_autoptr (Rig) rig = rig_new_bin ("%s", effects);
    g_autoptr (GRand) random = g_rand_new_with_seed (1);
    gint n_drawn = 0;

    for (gint frame = 0; frame < FRAMES; frame++) {
      g_autoptr (GstSample) input = frame_encode (photo, formats[i]);

      for (gint n = 0; has_boxes && n < frame / 3 % 6; n++) {
        const gint side = g_rand_int_range (random, 8, 140);

        frame_add_boxes (input, "face",
            &(Box){
                g_rand_int_range (random, 0, 310), g_rand_int_range (random, 0, 170), side, side },
            1);
      }
      gst_sample_unref (rig_process (rig, input));
      n_drawn += !rig->passed_through;
      fail_if (frame > 0 && rig->calls.programs > 0, "%s, %s: a program in frame %d", effects,
          formats[i], frame);
    }
    fail_unless (n_drawn > FRAMES / 2);
  }
}

static const gchar *const with_boxes[] = {
  "redact roi=face detect=false roi-hold=0",
  "redact roi=face detect=false roi-hold=0 style=mosaic",
  "redact roi=face detect=false roi-hold=0 style=oval",
  "redact roi=face detect=false roi-hold=0 style=erase",
  "redact roi=face detect=false roi-hold=0 style=blur",
  "blur roi=face detect=false roi-hold=0 region-shape=ellipse region-feather=8",
  "pixelate roi=face detect=false roi-hold=0",
};

GST_START_TEST (boxes_come_and_go)
{
  check (with_boxes[__i__], TRUE);
}
GST_END_TEST

/* Each keeps to one of its effect's methods; docs/performance.md lists where those change. */
static const gchar *const animated[] = {
  "blur animate=radius:0=0.1,3=4",
  "blur animate=radius:0=8.2,3=15.9",
  "blur animate=radius:0=16,3=1000",
  "blur animate=quality:0=1,3=32;directions:0=1,3=9",
  "pixelate animate=size:0=4,3=300",
  "motionblur animate=length:0=13,3=100;angle:0=0,3=360",
  "radialblur animate=strength:0=0.15,3=1;centre-x:0=0.5,3=0.3",
  "lensblur animate=radius:0=8,3=200",
  "fireflies animate=count:0=1,3=100",
  "theatre animate=quality:0=1,3=20",
  "vignette animate=mix:0=0.1,1=1,2=1,3=0.1",
};

GST_START_TEST (values_change)
{
  check (animated[__i__], FALSE);
}
GST_END_TEST

void
add_tests (TCase *tests)
{
  add_table_test (tests, boxes_come_and_go, with_boxes);
  add_table_test (tests, values_change, animated);
}
