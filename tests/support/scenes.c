#include "scenes.h"

#include <math.h>

Picture *
scene_flat (gint width, gint height, guint32 argb)
{
  return scene_edge (width, height, 0, argb, argb);
}

Picture *
scene_edge (gint width, gint height, gint edge, guint32 left_argb, guint32 right_argb)
{
  Picture *picture = picture_new (width, height);

  FOR_EACH_PIXEL (picture, x, y)
    *picture_at (picture, x, y) = pixel_from_argb (x < edge ? left_argb : right_argb);
  return picture;
}

Picture *
scene_ramps (gint width, gint height)
{
  Picture *picture = picture_new (width, height);

  FOR_EACH_PIXEL (picture, x, y) {
    gfloat across = (x + 0.5f) / width, down = (y + 0.5f) / height;

    *picture_at (picture, x, y) = pixel_round ((Pixel){ across, down, 1 - across, 1 });
  }
  return picture;
}

Picture *
scene_rim (gint width, gint height)
{
  Picture *picture = scene_flat (width, height, 0xff000000);

  FOR_EACH_PIXEL (picture, x, y)
    if (x == 0 || y == 0 || x == width - 1 || y == height - 1)
      *picture_at (picture, x, y) = pixel_from_argb (0xffffffff);
  return picture;
}

static Picture *
noise (gint width, gint height, guint32 seed, guint32 bits_set)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
  Picture *picture = picture_new (width, height);

  FOR_EACH_PIXEL (picture, x, y)
    *picture_at (picture, x, y) = pixel_from_argb (g_rand_int (rand) | bits_set);
  return picture;
}

Picture *
scene_noise (gint width, gint height, guint32 seed)
{
  return noise (width, height, seed, 0xff000000);
}

Picture *
scene_translucent_noise (gint width, gint height, guint32 seed)
{
  return noise (width, height, seed, 0x80000000);
}

static void
paint_object (Picture *picture, GRand *rand, gboolean round)
{
  gdouble centre_x = g_rand_double (rand) * picture->width;
  gdouble centre_y = g_rand_double (rand) * picture->height;
  gdouble half_width = g_rand_double_range (rand, 0.01, 0.15) * picture->width;
  gdouble half_height = g_rand_double_range (rand, 0.01, 0.25) * picture->height;
  Pixel colour = pixel_from_argb (g_rand_int (rand) | 0xff000000);

  FOR_EACH_PIXEL (picture, x, y) {
    gdouble u = fabs (x - centre_x) / half_width, v = fabs (y - centre_y) / half_height;

    if ((round ? u * u + v * v : MAX (u, v)) < 1)
      *picture_at (picture, x, y) = colour;
  }
}

/* Lightens and darkens in patches about `scale` pixels across. */
static void
add_texture (Picture *picture, gint scale)
{
  g_autoptr (Picture) patches =
      scene_noise (picture->width / scale + 2, picture->height / scale + 2, scale);

  FOR_EACH_PIXEL (picture, x, y) {
    gfloat patch = picture_sample (patches, (x + 0.5) / scale, (y + 0.5) / scale)[0];

    *picture_at (picture, x, y) += (patch - 0.5f) * (Pixel){ 0.16, 0.15, 0.13, 0 };
  }
}

Picture *
scene_photo (gint width, gint height)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  Picture *picture = scene_flat (width, height, 0xff6080a0);

  for (gint i = 0; i < 40; i++)
    paint_object (picture, rand, i % 2);
  for (gint scale = 1; scale <= 64; scale *= 2)
    add_texture (picture, scale);
  return picture_apply (picture, pixel_round);
}
