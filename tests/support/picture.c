#include "picture.h"

#include <math.h>

Picture *
picture_new (gint width, gint height)
{
  Picture *picture = g_new (Picture, 1);

  *picture = (Picture){ width, height, g_new0 (Pixel, width * height) };
  return picture;
}

Picture *
picture_copy (const Picture *picture)
{
  Picture *copy = g_memdup2 (picture, sizeof *picture);

  copy->pixels = g_memdup2 (picture->pixels, sizeof (Pixel) * picture->width * picture->height);
  return copy;
}

void
picture_free (Picture *picture)
{
  g_free (picture->pixels);
  g_free (picture);
}

static inline Pixel
lerp (Pixel from, Pixel to, gfloat share)
{
  return from + (to - from) * share;
}

Pixel
picture_sample (const Picture *picture, gdouble x, gdouble y)
{
  gdouble column = CLAMP (x - 0.5, 0, picture->width - 1);
  gdouble row = CLAMP (y - 0.5, 0, picture->height - 1);
  gint left = column, right = MIN (left + 1, picture->width - 1);
  gint top = row, bottom = MIN (top + 1, picture->height - 1);
  const Pixel *above = picture_at (picture, 0, top), *below = picture_at (picture, 0, bottom);

  return lerp (lerp (above[left], above[right], column - left),
      lerp (below[left], below[right], column - left), row - top);
}

Picture *
picture_apply (Picture *picture, Pixel (*function) (Pixel))
{
  FOR_EACH_PIXEL (picture, x, y)
    *picture_at (picture, x, y) = function (*picture_at (picture, x, y));
  return picture;
}

Pixel
pixel_from_argb (guint32 colour)
{
  return (Pixel){ colour >> 16 & 0xff, colour >> 8 & 0xff, colour & 0xff, colour >> 24 } / 255;
}

Pixel
pixel_weight (Pixel straight)
{
  gfloat alpha = straight[ALPHA];

  return straight * (Pixel){ alpha, alpha, alpha, 1 };
}

Pixel
pixel_unweight (Pixel weighted)
{
  gfloat alpha = weighted[ALPHA];

  return alpha > 0 ? weighted / (Pixel){ alpha, alpha, alpha, 1 } : (Pixel){ 0 };
}

Pixel
pixel_round (Pixel pixel)
{
  for (gint c = 0; c < N_CHANNELS; c++)
    pixel[c] = roundf (CLAMP (pixel[c], 0, 1) * 255) / 255;
  return pixel;
}

void
picture_paste (Picture *below, const Picture *above, gint left, gint top)
{
  FOR_EACH_PIXEL (below, x, y) {
    if (x < left || y < top || x >= left + above->width || y >= top + above->height)
      continue;

    const Pixel front = pixel_weight (*picture_at (above, x - left, y - top));
    *picture_at (below, x, y) =
        pixel_unweight (front + pixel_weight (*picture_at (below, x, y)) * (1 - front[ALPHA]));
  }
}
