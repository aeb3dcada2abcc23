/* glfxoverlay, against pictures that are pasted together here. */
#include "suite.h"

static const struct {
  gint left, top, width;
} places[] = { { 10, 20, 40 }, { 60, 8, 26 }, { 5, 5, 90 }, { -12, 50, 60 }, { 100, 0, 40 } };

GST_START_TEST (an_image_keeps_its_shape_and_its_alpha)
{
  g_autoptr (Picture) logo = scene_translucent_noise (40, 20, 1);
  g_autoptr (Rig) rig =
      rig_new ("glfxoverlay image=%s x=%g y=%g width=%g", temp_png ("logo.png", logo),
          places[__i__].left / 100., places[__i__].top / 64., places[__i__].width / 100.);
  g_autoptr (Picture) expected = scene_photo (100, 64);
  g_autoptr (Picture) actual = rig_render (rig, expected);
  g_autoptr (Picture) scaled = reference_scale (
      picture_apply (logo, pixel_weight), places[__i__].width, places[__i__].width / 2);

  FOR_EACH_PIXEL (scaled, x, y) {
    Pixel *pixel = picture_at (scaled, x, y);

    *pixel = pixel_unweight (*pixel);
    (*pixel)[ALPHA] = MIN ((*pixel)[ALPHA], 1);
  }
  picture_paste (expected, scaled, places[__i__].left, places[__i__].top);
  assert_within (actual, picture_apply (expected, pixel_round), 2, "%d wide", places[__i__].width);
}
GST_END_TEST

/* 40 by 20 about (50, @middle), with corners of 6, and then grown. */
static Picture *
rounded (gint middle, gdouble grown, guint32 colour)
{
  Picture *picture = scene_flat (100, 64, colour);

  FOR_EACH_PIXEL (picture, x, y) {
    const gdouble gap =
        hypot (MAX (fabs (x + 0.5 - 50) - 14, 0), MAX (fabs (y + 0.5 - middle) - 4, 0)) - 6;

    (*picture_at (picture, x, y))[ALPHA] *= CLAMP (grown + 0.5 - gap, 0, 1);
  }
  return picture;
}

GST_START_TEST (a_layer_gets_corners_an_outline_and_a_shadow)
{
  g_autoptr (Rig) rig =
      rig_new_launch ("videotestsrc num-buffers=1 pattern=blue ! "
                      "video/x-raw,format=RGBx,width=320,height=160 ! subject.sink_b "
                      "glfxbin name=subject effects=\"overlay image=@b x=0.3 y=0.25 width=0.4 "
                      "corner=6 outline=3 outline-colour=#ffc000 shadow=8\"");
  g_autoptr (Picture) expected = scene_photo (100, 64);
  g_autoptr (Picture) actual = rig_render (rig, expected);
  g_autoptr (Picture) dropped = rounded (30, 3, 0x99000000),
                      shadow = reference_gaussian (dropped, 4, 4);
  g_autoptr (Picture) outline = rounded (26, 3, 0xffffc000), card = rounded (26, 0, 0xff0000ff);

  picture_paste (expected, shadow, 0, 0);
  picture_paste (expected, outline, 0, 0);
  picture_paste (expected, card, 0, 0);
  assert_within (actual, expected, 2, "picture in picture");
}
GST_END_TEST

void
add_tests (TCase *tests)
{
  add_table_test (tests, an_image_keeps_its_shape_and_its_alpha, places);
  tcase_add_test (tests, a_layer_gets_corners_an_outline_and_a_shadow);
}
