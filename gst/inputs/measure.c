#include "inputs/measure.h"

#include <math.h>

/* Floats hold whole pixels up to here, and it is far beyond any frame. */
#define MAX_LENGTH 1e7
/* Matroska rounds times to the nearest millisecond. */
#define ROUNDING 0.00050001

/* Plain decimals only: strtod() would also take "nan" and "0x10". Returns what follows, or NULL. */
static const gchar *
read_number (const gchar *text, gdouble *number)
{
  gchar *end;

  *number = g_ascii_strtod (text, &end);
  return end > text && text + strspn (text, " \t\r\n+-.eE" G_CSET_DIGITS) >= end
      ? end + strspn (end, " \t\r\n")
      : NULL;
}

gboolean
glfx_length_parse (const gchar *text, GlfxLength *length)
{
  gdouble number;
  const gchar *rest = read_number (text, &number);

  if (!rest || fabs (number) > MAX_LENGTH)
    return FALSE;
  *length = (GlfxLength){ number, *rest == '%' };
  rest += length->is_percentage;
  return !rest[strspn (rest, " \t\r\n")];
}

gdouble
glfx_length_to_pixels (GlfxLength length, gdouble side)
{
  return length.is_percentage ? length.number * side / 100 : length.number;
}

GlfxRect
glfx_lengths_to_rect (const GlfxLength box[4], GlfxRect frame)
{
  GlfxRect rect;

  for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES; axis++) {
    rect.min[axis] = glfx_length_to_pixels (box[axis], frame.max[axis]);
    rect.max[axis] = rect.min[axis] + glfx_length_to_pixels (box[2 + axis], frame.max[axis]);
  }
  return rect;
}

gboolean
glfx_lengths_are_fractions (const GlfxLength *lengths, gsize count)
{
  for (gsize i = 0; i < count; i++) {
    if (lengths[i].is_percentage || fabsf (lengths[i].number) > 1)
      return FALSE;
  }
  return TRUE;
}

gboolean
glfx_time_parse (const gchar *text, gdouble *seconds)
{
  *seconds = 0;
  for (guint n_colons = 0; n_colons <= 2; n_colons++) {
    gdouble part;
    const gchar *rest = read_number (text, &part);

    if (!rest || signbit (part) || (n_colons > 0 && part >= 60))
      return FALSE;
    *seconds = 60 * *seconds + part;
    if (*rest != ':' || part != floor (part))
      return !*rest && *seconds <= GLFX_FOR_EVER;
    text = rest + 1;
  }
  return FALSE;
}

gboolean
glfx_interval_meets (GlfxInterval frame, gdouble start, gdouble end)
{
  const gdouble slack = MIN (ROUNDING, (frame.end - frame.start) / 2);

  return frame.end > start + slack && (frame.start < end - slack || frame.start <= start + slack);
}
