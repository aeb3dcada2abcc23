/* Where an effect applies: its boxes and its mask. A coverage is a picture with that amount, from 0
 * to 1, in every channel. */
#pragma once

#include "effect/effect.h"

/* Finds the effect's boxes for the frame. */
gboolean glfx_coverage_prepare (GlfxEffect *effect, GError **error);

/* Warns, once, if `roi` has matched none of the boxes on @n_frames frames. */
void glfx_coverage_warn_if_unmatched (GlfxEffect *effect, const GlfxMoment *moment, guint n_frames);

gboolean glfx_coverage_is_nothing (const GlfxEffect *effect);
/* Sets @bounds to a rectangle outside which the result is 0. NULL is 1 everywhere. */
GlfxPicture *glfx_coverage_build (GlfxEffect *effect, GlfxRect *bounds);

typedef struct {
  gboolean ellipse;
  gdouble feather;
} GlfxBoxStyle;

/* The union of @boxes, an array of GlfxRect in pixels. */
GlfxPicture *glfx_coverage_of_boxes (
    GlfxCanvas *canvas, const GArray *boxes, GlfxBoxStyle style, GlfxRect *bounds);
