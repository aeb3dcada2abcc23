/* Follows a rigid thing in a camera's pictures, through changes of size, angle and light. Optical
 * flow carries it from frame to frame. Matching it against its first look then takes out the drift,
 * and tells whether it is still the same thing. */
#pragma once

#include "vision/screen/grey.h"

typedef struct {
  /* Its scale is 1 at the size that it was marked in. */
  GlfxPose pose;
  /* It was recognised in the latest frame. */
  gboolean is_sure;
  /* It has turned up far from where it was lost, and much later, so it may be a look-alike. */
  gboolean may_be_other;

  /*< private >*/
  gint width, height;
  /* A screen's lines of text must be told apart by their edges. */
  gboolean by_edges;
  /* How it looked at first, and lately, in cells of so many pixels. */
  GlfxGrey first, recent;
  gdouble cell;
  /* When it was last recognised, and where. It may have been kept track of for longer. */
  gdouble last_sure, last_tracked, last_learnt;
  GlfxPoint last_place;
  /* In pixels a second. */
  gdouble speed;
  guint n_searches;
} GlfxPursuit;

/* It starts lost. */
void glfx_pursuit_init (GlfxPursuit *self, GlfxGrey look, gboolean by_edges);
void glfx_pursuit_clear (GlfxPursuit *self);

/* It is known to lie at its first size with its top left corner at @x and @y. */
void glfx_pursuit_place (GlfxPursuit *self, gint x, gint y, gdouble time);
void glfx_pursuit_lose (GlfxPursuit *self);
/* Goes on to the frame @after, @seconds later, and searches all of that if it is lost. @before may
 * be NULL. */
void glfx_pursuit_step (
    GlfxPursuit *self, GlfxPixels *before, GlfxPixels *after, gdouble time, gdouble seconds);

/* Where it may be. Once lost, that grows for half a second, and is then empty. */
GlfxArea glfx_pursuit_get_area (const GlfxPursuit *self, gdouble time);
