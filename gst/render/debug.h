/* The switches in GLFX_DEBUG, and the categories of GST_DEBUG; see docs/architecture.md. */
#pragma once

#include <gst/gst.h>

typedef enum {
  GLFX_DEBUG_NO_FUSION = 1 << 0,
  GLFX_DEBUG_NO_PACKING = 1 << 1,
  GLFX_DEBUG_AS_GPU = 1 << 2,
  GLFX_DEBUG_POISON = 1 << 3,
  GLFX_DEBUG_FINISH = 1 << 4,
  GLFX_DEBUG_NO_CPU = 1 << 5,
} GlfxDebugSwitch;

gboolean glfx_debug_is_on (GlfxDebugSwitch which);

/* Logs at level 5, in the category "glfx" @area. */
#define GLFX_LOG(area, object, ...)                                       \
  G_STMT_START                                                            \
  {                                                                       \
    static GstDebugCategory *category;                                    \
    if (!g_atomic_pointer_get (&category))                                \
      GST_DEBUG_CATEGORY_INIT (category, "glfx" area, 0, "glfx's " area); \
    GST_CAT_DEBUG_OBJECT (category, object, __VA_ARGS__);                 \
  }                                                                       \
  G_STMT_END
