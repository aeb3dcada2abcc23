#include "render/debug.h"

gboolean
glfx_debug_is_on (GlfxDebugSwitch which)
{
  static const GDebugKey keys[] = {
    { "no-fusion", GLFX_DEBUG_NO_FUSION },
    { "no-packing", GLFX_DEBUG_NO_PACKING },
    { "as-gpu", GLFX_DEBUG_AS_GPU },
    { "no-cpu", GLFX_DEBUG_NO_CPU },
    { "poison", GLFX_DEBUG_POISON },
    { "finish", GLFX_DEBUG_FINISH },
  };

  return (g_parse_debug_string (g_getenv ("GLFX_DEBUG"), keys, G_N_ELEMENTS (keys)) & which) != 0;
}
