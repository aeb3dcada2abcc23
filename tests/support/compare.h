/* Comparing pictures. Differences are in 8-bit codes, and a failure says where the worst one is. */
#pragma once

#include "picture.h"

typedef struct {
  gdouble worst;
  gint x, y, channel;
  /* Alpha adds its error but is not counted as a channel, so being opaque flatters nothing. */
  gdouble psnr;
} Difference;

Difference picture_difference (const Picture *actual, const Picture *expected);

/* Both end in a printf format and its arguments, which name the case. */
#define assert_within(actual, expected, codes, ...) \
  assert_pictures_match (__FILE__, __LINE__, actual, expected, codes, 0, __VA_ARGS__)
#define assert_psnr(actual, expected, decibels, ...) \
  assert_pictures_match (__FILE__, __LINE__, actual, expected, 255, decibels, __VA_ARGS__)

/* For the text of an error, which may be NULL. */
#define assert_mentions(text, part) assert_text_mentions (__FILE__, __LINE__, text, part)

void assert_text_mentions (const gchar *file, gint line, const gchar *text, const gchar *part);
void assert_pictures_match (const gchar *file, gint line, const Picture *actual,
    const Picture *expected, gdouble codes, gdouble decibels, const gchar *format, ...)
    G_GNUC_PRINTF (7, 8);
