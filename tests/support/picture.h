/* Pictures in floating point, for the CPU side of a test. */
#pragma once

#include <glib.h>

/* Red, green, blue and straight alpha, where 1 is white or opaque. */
typedef gfloat Pixel __attribute__ ((vector_size (4 * sizeof (gfloat)), aligned (sizeof (gfloat))));

enum {
  ALPHA = 3,
  N_CHANNELS
};

typedef struct {
  gint width, height;
  Pixel *pixels;
} Picture;

#define FOR_EACH_PIXEL(picture, x, y)              \
  for (gint y = 0; (y) < (picture)->height; (y)++) \
    for (gint x = 0; (x) < (picture)->width; (x)++)

/* Transparent black. */
Picture *picture_new (gint width, gint height);
Picture *picture_copy (const Picture *picture);
void picture_free (Picture *picture);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Picture, picture_free)

static inline Pixel *
picture_at (const Picture *picture, gint x, gint y)
{
  return &picture->pixels[y * picture->width + x];
}

/* Bilinear and clamped at the edge. Pixel i has its centre at i + 0.5. */
Pixel picture_sample (const Picture *picture, gdouble x, gdouble y);

/* Lays @above over @below, with its top left there. */
void picture_paste (Picture *below, const Picture *above, gint left, gint top);

/* Replaces every pixel, and returns the same picture. */
Picture *picture_apply (Picture *picture, Pixel (*function) (Pixel));

Pixel pixel_from_argb (guint32 colour);
Pixel pixel_weight (Pixel straight);
Pixel pixel_unweight (Pixel weighted);
/* The nearest value that 8 bits can hold. */
Pixel pixel_round (Pixel pixel);
