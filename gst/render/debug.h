/* The switches in GLFX_DEBUG; see docs/architecture.md. */

#pragma once

#include <glib.h>

typedef enum {
  GLFX_DEBUG_NO_FUSION = 1 << 0,
  GLFX_DEBUG_NO_PACKING = 1 << 1,
  GLFX_DEBUG_AS_GPU = 1 << 2,
  GLFX_DEBUG_POISON = 1 << 3,
} GlfxDebugSwitch;

gboolean glfx_debug_is_on (GlfxDebugSwitch which);
