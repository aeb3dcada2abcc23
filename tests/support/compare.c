#include "compare.h"

#include <gst/check/gstcheck.h>
#include <math.h>

/* A whole code is not exact in a float. */
#define FLOAT_ERROR 1e-3

Difference
picture_difference (const Picture *actual, const Picture *expected)
{
  Difference difference = { 0 };
  gdouble squares = 0;

  fail_unless (actual->width == expected->width && actual->height == expected->height,
      "the picture is %dx%d, not %dx%d", actual->width, actual->height, expected->width,
      expected->height);

  FOR_EACH_PIXEL (actual, x, y) {
    Pixel error = *picture_at (actual, x, y) - *picture_at (expected, x, y);

    for (gint c = 0; c < N_CHANNELS; c++) {
      gdouble codes = fabs (error[c]) * 255;

      squares += error[c] * error[c];
      if (codes > difference.worst)
        difference = (Difference){ codes, x, y, c };
    }
  }
  difference.psnr = -10 * log10 (squares / (3.0 * actual->width * actual->height));
  return difference;
}

void
assert_pictures_match (const gchar *file, gint line, const Picture *actual, const Picture *expected,
    gdouble codes, gdouble decibels, const gchar *format, ...)
{
  Difference found = picture_difference (actual, expected);
  g_autofree gchar *name = NULL;
  va_list arguments;

  va_start (arguments, format);
  name = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  GST_INFO ("%s: %.1f dB, %.2f codes at worst", name, found.psnr, found.worst);
  fail_unless (found.worst <= codes + FLOAT_ERROR && found.psnr >= decibels,
      "%s:%d: %s: %.1f dB; channel %d at (%d, %d) of %dx%d is %.2f, not %.2f (allowed: %g %s)",
      file, line, name, found.psnr, found.channel, found.x, found.y, actual->width, actual->height,
      (*picture_at (actual, found.x, found.y))[found.channel] * 255,
      (*picture_at (expected, found.x, found.y))[found.channel] * 255,
      decibels > 0 ? decibels : codes, decibels > 0 ? "dB" : "codes");
}

void
assert_text_mentions (const gchar *file, gint line, const gchar *text, const gchar *part)
{
  fail_unless (text, "%s:%d: no message, where one should mention \"%s\"", file, line, part);
  fail_unless (strstr (text, part), "%s:%d: \"%s\" is missing from: %s", file, line, part, text);
}
