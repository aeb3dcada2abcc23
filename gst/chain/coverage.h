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
  /* The effect's, for messages. */
  const gchar *name;
  /* It is a redaction, or a group around one. */
  gboolean hides;
  /* What its groups pass down, combined with the effect's own properties. */
  GlfxGroupScope scope;
  gboolean invert;
  GlfxShapeStyle style;
  GlfxStage stage;

  /* As shares of the frame. It varies if it is bound or animated. */
  GlfxRect region;
  gboolean region_varies;
  /* From glfx_boxes_parse(), glfx_polygons_parse() and glfx_box_file_read(), or NULL. */
  GPtrArray *box_shapes, *polygon_shapes;
  const GArray *timed_boxes;
  const gchar *roi;
  gdouble roi_margin, roi_hold;
  /* Labels that confine nothing, but need a detector as `roi` does. */
  const gchar *centre_on;

  GlfxImage *mask;
  GlfxMaskChannel mask_channel;
  gdouble mask_grow, mask_feather;
  gdouble wave, wave_scale, wave_speed;
} GlfxCoverageSettings;

typedef struct {
  /* For one frame. */
  GlfxCoverageSettings settings;
  /* Of GlfxRect: in pixels, with their margins, and not clipped to the frame. */
  GArray *boxes;
  /* The last boxes are only the bounds of these. */
  GlfxPolygons *polygons;
  /* A mask or the boxes cannot be relied on, so everything is covered. */
  gboolean in_doubt;

  /* What has come of them since the element started. */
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

/* Fails if it could not be relied on, now or once it is due. */
gboolean glfx_coverage_check (
    GlfxCoverage *self, const GlfxFrameContext *frame, const GlfxWalk *walk, GError **error);
/* Finds the boxes for the frame, once the settings are those of that frame. */
gboolean glfx_coverage_prepare (
    GlfxCoverage *self, const GlfxFrameContext *frame, GlfxWalk *walk, GError **error);
/* Whether any property confines it. */
gboolean glfx_coverage_is_confined (const GlfxCoverage *self);
gboolean glfx_coverage_is_nothing (const GlfxCoverage *self);
/* Sets @bounds to a rectangle outside which the effect changes nothing. NULL is 1 everywhere. */
GlfxPicture *glfx_coverage_build (const GlfxCoverage *self, const GlfxFrameContext *frame,
    const GlfxSpace *space, GlfxRect *bounds);

/* Another of the effect's masks, read as its own is. */
GlfxPicture *glfx_coverage_read_mask (
    const GlfxCoverage *self, GlfxImage *image, const GlfxSpace *space);

/* A redaction has been drawn by @amount, which may be NULL, in @area. */
void glfx_coverage_note_drawn (
    GlfxCoverage *self, const GlfxWalk *walk, GlfxPicture *amount, GlfxRect area);
/* At the end of a stream, warns of labels and rows that never applied, and of an idle @redaction.
 */
void glfx_coverage_conclude (GlfxCoverage *self, const GlfxFrameContext *frame, gboolean redaction);
