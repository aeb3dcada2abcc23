/* Running glfxshader, whose properties hold text that a launch line would garble. */
#pragma once

#include "rig.h"

typedef struct {
  const gchar *modifier, *modifier_location;
  const gchar *vertex_modifier, *vertex_modifier_location;
  const gchar *fragment, *fragment_location;
  const gchar *vertex, *vertex_location;
  const gchar *uniforms, *animate;
} Shading;

Rig *shading_rig (const Shading *shading);

/* One frame, which must come out with no warning. */
Picture *shading_render (const Shading *shading, const Picture *input);

/* The text of the error that stops the first frame. */
gchar *shading_error (const Shading *shading);

/* Scales each channel, and rounds as 8 bits do. */
Picture *picture_scaled (const Picture *picture, Pixel gains);

/* The rig's next frame must be within one code of `expected`. */
#define assert_next_frame(rig, input, expected, ...)          \
  G_STMT_START                                                \
  {                                                           \
    g_autoptr (Picture) next_frame = rig_render (rig, input); \
    assert_within (next_frame, expected, 1, __VA_ARGS__);     \
  }                                                           \
  G_STMT_END
