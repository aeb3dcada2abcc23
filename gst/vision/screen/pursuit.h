/* Follows a rigid thing in a camera's pictures, through changes of size, angle and light. Optical
 * flow carries it from frame to frame. Template matching against its first appearance, or look,
 * then removes the drift and tells whether it is still the same thing. */
#pragma once

#include "vision/screen/grey.h"

typedef struct {
  /* The scale is 1 at the size that the thing had when it was marked. */
  GlfxPose pose;
  /* The thing was recognised in the latest frame. */
  gboolean is_sure;
  /* The thing turned up far from where it was lost, and much later, so it may be a look-alike. */
  gboolean may_be_other;

  /*< private >*/
  gint width, height;
  /* A screen's lines of text must be told apart by their edges. */
  gboolean by_edges;
  /* The templates of its first and of a recent look. Each of their pixels spans `cell` of the
   * frame's, at a scale of 1. */
  GlfxGrey first, recent;
  gdouble cell;
  /* When it was last recognised, when it was last tracked even without that, and when `recent` was
   * taken. `last_place` is where it was last recognised. */
  gdouble last_sure, last_tracked, last_learnt;
  GlfxPoint last_place;
  /* In pixels a second. */
  gdouble speed;
  guint n_searches;
} GlfxPursuit;

/* The thing counts as lost until it is placed or found. */
void glfx_pursuit_init (GlfxPursuit *self, GlfxGrey look, gboolean by_edges);
void glfx_pursuit_clear (GlfxPursuit *self);

/* Says that the thing has its first size, and its top left corner at @x and @y. */
void glfx_pursuit_place (GlfxPursuit *self, gint x, gint y, gdouble time);
void glfx_pursuit_lose (GlfxPursuit *self);
/* Follows the thing into the frame @after, which is @seconds later, and searches that whole frame
 * if it is lost. @before may be NULL. */
void glfx_pursuit_step (
    GlfxPursuit *self, GlfxPixels *before, GlfxPixels *after, gdouble time, gdouble seconds);

/* Returns where the thing may be. Once it is lost, the area grows for half a second, and is then
 * empty. */
GlfxArea glfx_pursuit_get_area (const GlfxPursuit *self, gdouble time);
