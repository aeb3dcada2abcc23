/* Reads the `uniforms` property. What a value means depends on the shader, so it is kept as text.
 */
#pragma once

#include <glib.h>

typedef struct {
  /* Such as "k", "weights[2]" or "lamp.colour". */
  gchar *name;
  /* Without its quotes and its "(type)". */
  gchar *value;
} GlfxSetting;

/* Returns an array of GlfxSetting. */
GArray *glfx_settings_parse (const gchar *text, GError **error);

/* Returns the finite gdouble values in a number, a switch, a list or a colour. @n_channels is 3 or
 * 4 where a colour would fit, and else 0. */
GArray *glfx_setting_get_numbers (const GlfxSetting *setting, guint n_channels, GError **error);
