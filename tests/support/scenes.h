/* Test pictures. Each is the same on every run, and holds only values that 8 bits can carry. */
#pragma once

#include "picture.h"

Picture *scene_flat (gint width, gint height, guint32 argb);
/* One colour left of the column `edge`, and another from there on. */
Picture *scene_edge (gint width, gint height, gint edge, guint32 left_argb, guint32 right_argb);
/* Red grows to the right, green downward and blue to the left. */
Picture *scene_ramps (gint width, gint height);
/* Black inside a white border one pixel wide. */
Picture *scene_rim (gint width, gint height);
/* Opaque, with every channel of every pixel drawn on its own. */
Picture *scene_noise (gint width, gint height, guint32 seed);
/* The same, with alpha from 0.5 to 1. */
Picture *scene_translucent_noise (gint width, gint height, guint32 seed);
/* Like a photograph: hard-edged objects, texture at every scale, and grain. */
Picture *scene_photo (gint width, gint height);
