#include "element/colour.h"

#include <string.h>

gboolean
glfx_colour_parse (const gchar *text, guint32 *colour)
{
  const gsize prefix = *text == '#' ? 1 : g_ascii_strncasecmp (text, "0x", 2) == 0 ? 2 : 0;
  const gboolean is_opaque = prefix > 0 && strlen (text + prefix) == 6;
  guint64 number;

  /* CSS has the alpha of eight digits last, and other programs have it first. */
  if ((*text == '#' && !is_opaque) ||
      !g_ascii_string_to_unsigned (text + prefix, prefix ? 16 : 10, 0, G_MAXUINT32, &number, NULL))
    return FALSE;
  *colour = is_opaque ? number | 0xff000000 : number;
  return TRUE;
}

void
glfx_colour_unpack (guint32 colour, gfloat rgba[4])
{
  rgba[3] = (colour >> 24) / 255.;
  for (guint i = 0; i < 3; i++)
    rgba[i] = (colour >> (16 - 8 * i) & 0xff) / 255. * rgba[3];
}
