/* Where one effect applies: its boxes and its mask. */
#pragma once

#include "chain/frame.h"
#include "chain/walk.h"
#include "coverage/shapes.h"
#include "inputs/image.h"
#include "inputs/timedboxes.h"
#include "render/witness.h"

/* What an effect's properties ask for in one frame. It owns nothing. */
typedef struct {
  /* The effect's name, for messages. */
  const gchar *name;
  /* The effect is a redaction, or a group around one. */
  gboolean hides;
  /* What its groups pass down, combined with the effect's own properties. */
  GlfxGroupScope scope;
  gboolean invert;
  GlfxShapeStyle style;
  GlfxStage stage;

  /* The region-* properties, as fractions of the frame. The region varies if one of them is bound
   * or animated. */
  GlfxRect region;
  gboolean region_varies;
  /* From glfx_boxes_parse(), glfx_polygons_parse() and glfx_box_file_read(), or NULL. */
  GPtrArray *box_shapes, *polygon_shapes;
  const GArray *timed_boxes;
  const gchar *roi;
  gdouble roi_margin, roi_hold;
  /* The labels in `centre-on`. They confine nothing, but need a detector as those in `roi` do. */
  const gchar *centre_on;

  GlfxImage *mask;
  GlfxMaskChannel mask_channel;
  gdouble mask_grow, mask_feather;
  gdouble wave, wave_scale, wave_travel;
} GlfxCoverageSettings;

typedef struct {
  /* These four fields are renewed for each frame. */
  GlfxCoverageSettings settings;
  /* Each is a GlfxRect in pixels, with its margin, and not clipped to the frame. */
  GArray *boxes;
  /* The polygons, or NULL. Their bounding boxes are the last entries of `boxes`. */
  GlfxPolygons *polygons;
  /* A mask or the boxes cannot be relied on, so everything is covered. */
  gboolean in_doubt;

  /* What has happened since the element started, for the warnings about settings that never
   * apply. */
  struct GlfxCoverageRecord {
    gboolean has_frames, has_been_on, region_has_shown, has_matched, warned_of_mask,
        warned_of_silence;
    /* Whether a redaction has covered any pixel in full. */
    GlfxWitness covering;
    /* For how long `roi` has been applied, and when the latest frame ended. */
    gdouble roi_seconds, end;
    /* The frames with boxes that `roi` has not matched. */
    guint n_unmatched;
  } record;
} GlfxCoverage;

/* Fails if the settings would leak, or lack the analyser that they need. This runs even before the
 * effect's `start`, so that such a fault shows at once. */
gboolean glfx_coverage_check (
    GlfxCoverage *self, const GlfxFrameContext *frame, const GlfxWalk *walk, GError **error);
/* Finds the boxes for the frame, once the settings are those of that frame. */
gboolean glfx_coverage_prepare (
    GlfxCoverage *self, const GlfxFrameContext *frame, GlfxWalk *walk, GError **error);
/* Whether any property confines the effect to a part of the frame. */
gboolean glfx_coverage_is_confined (const GlfxCoverage *self);
/* Whether the effect applies to no pixel of this frame. */
gboolean glfx_coverage_is_nothing (const GlfxCoverage *self);
/* Returns the coverage as a picture, or NULL if it is 1 everywhere. Sets @bounds to a rectangle
 * outside which the effect changes nothing. */
GlfxPicture *glfx_coverage_build (const GlfxCoverage *self, const GlfxFrameContext *frame,
    const GlfxSpace *space, GlfxRect *bounds);

/* Reads @image as a mask, with the effect's mask-channel, mask-grow and mask-feather. */
GlfxPicture *glfx_coverage_read_mask (
    const GlfxCoverage *self, GlfxImage *image, const GlfxSpace *space);

/* Records whether a redaction has covered any pixel in full. @amount is its coverage in @area, or
 * NULL for 1. */
void glfx_coverage_note_drawn (
    GlfxCoverage *self, const GlfxWalk *walk, GlfxPicture *amount, GlfxRect area);
/* At the end of a stream, warns of labels and box file rows that never applied, and of a @redaction
 * that covered nothing. */
void glfx_coverage_conclude (GlfxCoverage *self, const GlfxFrameContext *frame, gboolean redaction);
