/* --list and --describe, from the registry. */
#pragma once

#include <glib.h>

gboolean describe_all (GError **error);
/* @subject is an effect's name or a shader's file. */
gboolean describe (const gchar *subject, GError **error);
