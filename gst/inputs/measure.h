/* Lengths and times as people write them. */
#pragma once

#include "render/geometry.h"

/* Later than any stream. */
#define GLFX_FOR_EVER 1e10

/* Pixels, or a percentage of the frame. */
typedef struct {
  gfloat number;
  gboolean is_percentage;
} GlfxLength;

/* Reads "12.5" or "40%". */
gboolean glfx_length_parse (const gchar *text, GlfxLength *length);
gdouble glfx_length_to_pixels (GlfxLength length, gdouble side);
/* @box is X, Y, WIDTH and HEIGHT. */
GlfxRect glfx_lengths_to_rect (const GlfxLength box[4], GlfxRect frame);

#define GLFX_FRACTIONS_ADVICE \
  "the numbers are pixels, so write a part of the frame as 25%, not 0.25"

/* Whether all are from -1 to 1 pixel, and so were probably meant as fractions of the frame. */
gboolean glfx_lengths_are_fractions (const GlfxLength *lengths, gsize count);

#define GLFX_TIME_FORMS "seconds, M:SS or H:MM:SS"

gboolean glfx_time_parse (const gchar *text, gdouble *seconds);

/* When a frame shows, in seconds of stream time. */
typedef struct {
  gdouble start, end;
} GlfxInterval;

/* Whether any part of @frame lies from @start up to @end; if those are equal, whether it shows
 * then. An overlap that a container's rounding may have made does not count. */
gboolean glfx_interval_meets (GlfxInterval frame, gdouble start, gdouble end);
