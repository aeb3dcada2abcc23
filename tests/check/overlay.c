/* glfxoverlay, against pictures that are pasted together here. */
#include <gdk-pixbuf/gdk-pixbuf.h>
#include <lcms2.h>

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

/* Saves @picture with a profile of Display P3's primaries in linear light. */
static const gchar *
temp_linear_p3_tiff (const Picture *picture)
{
  const gchar *path = temp_path ("p3.tiff");
  g_autoptr (GdkPixbuf) pixbuf = gdk_pixbuf_new_from_file (temp_png ("plain.png", picture), NULL);
  cmsToneCurve *line = cmsBuildGamma (NULL, 1);
  cmsHPROFILE profile = cmsCreateRGBProfile (&(cmsCIExyY){ 0.3127, 0.329, 1 },
      &(cmsCIExyYTRIPLE){ { 0.68, 0.32, 1 }, { 0.265, 0.69, 1 }, { 0.15, 0.06, 1 } },
      (cmsToneCurve *[]){ line, line, line });
  cmsUInt32Number size = 0;

  cmsSaveProfileToMem (profile, NULL, &size);
  g_autofree guint8 *bytes = g_malloc (size);
  fail_unless (cmsSaveProfileToMem (profile, bytes, &size));
  cmsCloseProfile (profile);
  cmsFreeToneCurve (line);

  g_autofree gchar *base64 = g_base64_encode (bytes, size);
  g_autoptr (GError) error = NULL;
  gdk_pixbuf_save (pixbuf, path, "tiff", &error, "icc-profile", base64, NULL);
  g_assert_no_error (error);
  return path;
}

static Pixel
linear_p3_to_srgb (Pixel p3)
{
  Pixel srgb = { 1.2249F * p3[0] - 0.2249F * p3[1], 1.0421F * p3[1] - 0.0421F * p3[0],
    1.0983F * p3[2] - 0.0196F * p3[0] - 0.0787F * p3[1], p3[ALPHA] };

  for (gint c = 0; c < ALPHA; c++)
    srgb[c] = srgb[c] < 0.0031308 ? 12.92 * srgb[c] : 1.055 * pow (srgb[c], 1 / 2.4) - 0.055;
  return pixel_round (srgb);
}

GST_START_TEST (a_profile_converts_a_picture_and_not_a_mask)
{
  g_autoptr (Picture) halves = scene_edge (100, 64, 50, 0xffa05020, 0xff404040);
  g_autoptr (Picture) black = scene_flat (100, 64, 0xff000000);
  const gchar *path = temp_linear_p3_tiff (halves);
  g_autoptr (Rig) shows = rig_new ("glfxoverlay image=%s x=0 y=0 width=1", path);
  g_autoptr (Rig) masks =
      rig_new ("glfxmaskmix second=%s mask=%s", temp_png ("black.png", black), path);
  g_autoptr (Picture) white = scene_flat (100, 64, 0xffffffff);
  g_autoptr (Picture) shown = rig_render (shows, black);
  g_autoptr (Picture) masked = rig_render (masks, white);

  assert_within (shown, picture_apply (halves, linear_p3_to_srgb), 1, "the picture");
  fail_unless (fabsf (picture_at (masked, 80, 30)[0][0] * 255 - (255 - 0x40)) < 1);
}
GST_END_TEST

void
add_tests (TCase *tests)
{
  add_table_test (tests, an_image_keeps_its_shape_and_its_alpha, places);
  tcase_add_test (tests, a_layer_gets_corners_an_outline_and_a_shadow);
  tcase_add_test (tests, a_profile_converts_a_picture_and_not_a_mask);
}
