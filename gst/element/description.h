/* Reads the language of `effects`:
 *
 *   branches = branch { "|" branch }
 *   branch   = [ item { "!" item } ]
 *   item     = NAME { setting } | "[" { setting } branches "]"
 *   setting  = PROPERTY "=" VALUE
 *
 * The first items may be analysers. */
#pragma once

#include "element/layout.h"

/* Makes the elements that @description names. An error quotes the text at which parsing failed. */
GlfxLayout *glfx_description_parse (const gchar *description, GError **error);
