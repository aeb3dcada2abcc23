/* What following and reading take from OpenCV. All of it works on 8-bit luma, in any thread. */
#pragma once

#include "vision/pixels.h"

G_BEGIN_DECLS

/* In whole pixels. */
typedef struct {
  gint x, y, width, height;
} GlfxArea;

/* Where a pattern's top left corner fits, and how well: their normalised cross-correlation. */
typedef struct {
  gint x, y;
  gdouble score;
} GlfxPeak;

/* A similarity transform, which maps p to centre + scale x rotate (p, angle). */
typedef struct {
  GlfxPoint centre;
  gdouble scale, angle;
} GlfxPose;

/* Scales all of @from to the size of @to. */
void glfx_grey_resize (GlfxGrey from, GlfxGrey to);
/* Fills each pixel of @to from the point of @from that @pose maps it to. The centre of @to is the
 * origin. */
void glfx_grey_extract (GlfxGrey from, GlfxPose pose, GlfxGrey to);

/* What is compared. */
typedef enum {
  GLFX_BRIGHTNESS,
  /* How brightness changes along the rows. That tells one line of text from another, where
   * brightness alone sees two similar stripes. */
  GLFX_EDGES,
  /* How those edges change down the columns. The border of a window, which would fit after any
   * scroll, has none. */
  GLFX_CORNERS,
} GlfxFeature;

/* Writes up to @most places where @pattern fits in @image, the best first. Returns their number. */
guint glfx_grey_match (
    GlfxGrey image, GlfxGrey pattern, GlfxFeature feature, GlfxPeak *peaks, guint most);

/* Moves @pose as the corners in @area move from @before to @after, by Lucas-Kanade optical flow.
 * Returns FALSE, and leaves it, if too few of them can be followed there and back. */
gboolean glfx_grey_flow (GlfxGrey before, GlfxGrey after, GlfxArea area, GlfxPose *pose);

/* Labels the connected components of the pixels that are not 0, from 1. @labels gets each pixel's
 * label, in rows without padding. Returns a GArray of the components' GlfxArea, in which index 0 is
 * the background. */
GArray *glfx_grey_label (GlfxGrey mask, gint32 *labels);

G_END_DECLS
