#include "chain/colour.h"

#include <string.h>

gboolean
glfx_colour_parse (const gchar *text, guint32 *colour)
{
  const gsize prefix = *text == '#' ? 1 : g_ascii_strncasecmp (text, "0x", 2) == 0 ? 2 : 0;
  const gboolean is_opaque = prefix > 0 && strlen (text + prefix) == 6;
  guint64 number;

  /* A # with eight digits is ambiguous: CSS has the alpha last, and other programs have it
   * first. */
  if ((*text == '#' && !is_opaque) ||
      !g_ascii_string_to_unsigned (text + prefix, prefix ? 16 : 10, 0, G_MAXUINT32, &number, NULL))
    return FALSE;
  *colour = is_opaque ? number | 0xff000000 : number;
  return TRUE;
}
