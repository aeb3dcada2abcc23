#include "chain/coverage.h"

#include <math.h>

#include "chain/messages.h"
#include "chain/redaction.h"
#include "compat/quirks.h"
#include "coverage/maskedge.h"
#include "render/debug.h"
#include "shaders.h"

/* Boxes on this many frames are enough to suspect a misspelt label. */
#define UNMATCHED_FRAMES 10
/* This many seconds with no sign of a detector are enough to suspect that there is none. */
#define SILENT_SECONDS 5

static void
doubt (GlfxCoverage *self, const GlfxFrameContext *frame, const gchar *cause)
{
  GLFX_LOG ("coverage", frame->element, "glfx%s covers everything at %.3f s: %s",
      self->settings.name, frame->time, cause);
  self->in_doubt = TRUE;
}

static void
warn_if_unmatched (GlfxCoverage *self, const GlfxFrameContext *frame, guint n_frames)
{
  if (self->record.has_matched || self->record.n_unmatched < n_frames || !self->settings.roi)
    return;

  g_autofree gchar *labels = glfx_detections_list_labels (frame->detections);
  g_autoptr (GError) warning = g_error_new (GST_STREAM_ERROR, GST_STREAM_ERROR_WRONG_TYPE,
      "roi=%s of glfx%s has matched none of the boxes so far. Their labels are: %s",
      self->settings.roi, self->settings.name, *labels ? labels : "none, which roi=* matches");

  glfx_post (frame->element, GST_MESSAGE_WARNING, warning);
  self->record.has_matched = TRUE;
}

/* The labels that need a detector. An effect with `centre-on` changes the frame's size, so it
 * cannot have `roi` as well. */
static const gchar *
get_labels (const GlfxCoverage *self)
{
  return self->settings.centre_on ? self->settings.centre_on : self->settings.roi;
}

static const gchar *
get_labels_property (const GlfxCoverage *self)
{
  return self->settings.centre_on ? "centre-on" : "roi";
}

static void
warn_if_silent (GlfxCoverage *self, const GlfxFrameContext *frame, gdouble seconds)
{
  if (self->record.warned_of_silence || self->record.roi_seconds <= seconds || !get_labels (self))
    return;

  g_auto (GStrv) labels = glfx_roi_split (get_labels (self));
  for (gchar **label = labels; *label && !self->record.warned_of_silence; label++) {
    if (**label && !glfx_detections_may_be_sought (frame->detections, *label)) {
      g_autoptr (GError) warning = g_error_new (GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_SETTINGS,
          "Nothing seems to look for %s=%s of glfx%s, as no box and no mark has come. Check the "
          "spelling, add a detector, or give the place with %s",
          get_labels_property (self), *label, self->settings.name,
          self->settings.centre_on ? "centre-x and centre-y" : "box, polygon, box-file or mask");

      glfx_post (frame->element, GST_MESSAGE_WARNING, warning);
      self->record.warned_of_silence = TRUE;
    }
  }
}

/* Returns an analyser that `roi` needs and that has not marked any frame yet, or NULL. */
static const GlfxAnalyserInfo *
find_absent_analyser (const GlfxCoverage *self, const GlfxFrameContext *frame)
{
  const GlfxCoverageSettings *settings = &self->settings;
  const GlfxAnalyserSet needs =
      settings->scope.detects ? glfx_analysers_for_roi (get_labels (self)) : 0;

  for (GlfxAnalyserKind kind = GLFX_N_ANALYSERS; kind-- > 0;) {
    if (needs & 1U << kind &&
        !glfx_detections_were_marked (frame->detections, glfx_analysers[kind].label))
      return &glfx_analysers[kind];
  }
  return NULL;
}

static gboolean
hides_its_shapes (const GlfxCoverage *self)
{
  return self->settings.hides && !self->settings.invert;
}

gboolean
glfx_coverage_check (
    GlfxCoverage *self, const GlfxFrameContext *frame, const GlfxWalk *walk, GError **error)
{
  const GlfxCoverageSettings *settings = &self->settings;

  self->record.end = MAX (self->record.end, frame->interval.end);
  if (hides_its_shapes (self) && settings->mask &&
      !glfx_redaction_check_mask (settings->name, settings->mask, error))
    return FALSE;

  const guint followed =
      settings->timed_boxes ? glfx_timed_boxes_find_followed (settings->timed_boxes) : 0;
  if (followed && !(settings->roi && strstr (settings->roi, GLFX_MARKED_LABEL)))
    return GLFX_REFUSE (error,
        "Nothing follows the box in line %u of glfx%s: name its box file in the effects of a "
        "glfxbin",
        followed, settings->name);
  if (!get_labels (self))
    return TRUE;
  if (settings->scope.is_on)
    self->record.roi_seconds += frame->interval.end - frame->interval.start;
  warn_if_silent (self, frame, SILENT_SECONDS);

  const GlfxAnalyserInfo *absent = frame->is_analysed ? NULL : find_absent_analyser (self, frame);
  if (absent)
    return GLFX_REFUSE (error,
        "Nothing looks for %s=%s of glfx%s: put %s straight before it, use glfxbin, or set "
        "detect=false if a detector of your own attaches the boxes",
        get_labels_property (self), absent->label, settings->name, absent->factory);

  if (!settings->roi)
    return TRUE;

  /* People hide faces with a blur too, so any effect on glfx's own detections is checked. */
  const gboolean may_hide =
      settings->hides || (settings->scope.detects && glfx_analysers_for_roi (settings->roi));
  return !may_hide || settings->invert ||
      glfx_redaction_check_pasted (
          settings->name, settings->roi, settings->scope.detects, walk, error);
}

static gboolean
add_detections (GlfxCoverage *self, const GlfxFrameContext *frame, GError **error)
{
  const GlfxCoverageSettings *settings = &self->settings;
  const gdouble spread = hides_its_shapes (self) ? settings->stage.spread : 0;
  /* Scaling by an earlier effect smears each pixel over `spread` pixels of this stage. The margin
   * must take that in, and is measured in the input's pixels, as the boxes are. */
  const GlfxRect reach = glfx_rect_map (
      (GlfxRect){ .max = { spread, spread } }, settings->stage.source, settings->stage.input);
  const GlfxMargin margin = { settings->roi_margin,
    { glfx_rect_get_size (reach, GLFX_X), glfx_rect_get_size (reach, GLFX_Y) } };
  const gboolean may_be_lost = !glfx_analysers_cover_roi (frame->analysers, settings->roi);

  if (!glfx_quirk_check_analytics (frame->buffer, error) ||
      (may_be_lost && !glfx_box_watch_check (frame->box_watch, settings->roi, error)))
    return FALSE;
  if (!glfx_detections_find (
          frame->detections, settings->roi, settings->roi_hold, margin, self->boxes))
    doubt (self, frame, "there are too many boxes");
  if (find_absent_analyser (self, frame) ||
      glfx_detections_lack_mark (frame->detections, settings->roi, frame->buffer))
    doubt (self, frame, "its analyser has not looked at the frame");
  if (may_be_lost && frame->unwatched)
    doubt (self, frame, "boxes may have been lost before roi was set");
  for (guint i = 0; i < self->boxes->len; i++) {
    GlfxRect *box = &g_array_index (self->boxes, GlfxRect, i);

    *box = glfx_stage_map (&settings->stage, *box);
  }

  /* A label is not misspelt if boxes had it before this effect was added or switched on. */
  self->record.has_matched = self->record.has_matched || self->boxes->len > 0 ||
      glfx_detections_have_had (frame->detections, settings->roi);
  self->record.n_unmatched +=
      !self->record.has_matched && glfx_detections_are_new (frame->detections);
  warn_if_unmatched (self, frame, UNMATCHED_FRAMES);
  return TRUE;
}

static gboolean
has_shapes (const GlfxCoverageSettings *settings)
{
  return settings->roi || settings->box_shapes || settings->polygon_shapes || settings->timed_boxes;
}

/* Editors write every default back, so setting a default must not differ from leaving it. */
static gboolean
has_region (const GlfxCoverageSettings *settings)
{
  return settings->region_varies ||
      !glfx_rect_equal (settings->region, (GlfxRect){ .max = { 1, 1 } });
}

static gboolean
add_region (GlfxCoverage *self, GlfxRect whole, GError **error)
{
  const GlfxCoverageSettings *settings = &self->settings;
  const GlfxRect *fractions = &settings->region;
  const GlfxRect region = glfx_rect_map (*fractions, (GlfxRect){ .max = { 1, 1 } }, whole);

  g_array_append_val (self->boxes, region);

  /* An application may move a box off the frame, or keep it empty until it is needed. */
  if (!hides_its_shapes (self) || settings->region_varies || glfx_rect_is_empty (region))
    return TRUE;
  self->record.region_has_shown |= !glfx_rect_is_empty (glfx_rect_intersect (region, whole));
  return self->record.region_has_shown ||
      glfx_redaction_refuse_region (settings->name, *fractions, error);
}

static gboolean
add_boxes (GlfxCoverage *self, GlfxRect frame, GError **error)
{
  const GPtrArray *shapes = self->settings.box_shapes;

  for (guint i = 0; i < shapes->len; i++) {
    const GArray *lengths = shapes->pdata[i];
    const GlfxRect box = glfx_lengths_to_rect (&g_array_index (lengths, GlfxLength, 0), frame);

    g_array_append_val (self->boxes, box);
    if (hides_its_shapes (self) && glfx_rect_is_empty (glfx_rect_intersect (box, frame)))
      return glfx_redaction_refuse_shape (self->settings.name, "Box", i + 1, frame, error);
  }
  return TRUE;
}

static gboolean
add_timed_boxes (GlfxCoverage *self, const GlfxFrameContext *frame, GError **error)
{
  const guint n_others = self->boxes->len;
  const GlfxTimedBox *stray = glfx_timed_boxes_find (self->settings.timed_boxes, frame->interval,
      &self->settings.stage, hides_its_shapes (self), self->boxes);

  if (self->boxes->len - n_others > GLFX_MAX_BOXES)
    doubt (self, frame, "its box file has too many boxes");
  return !stray || !hides_its_shapes (self) ||
      glfx_redaction_refuse_row (self->settings.name, stray, &self->settings.stage, error);
}

static gboolean
add_polygons (GlfxCoverage *self, GlfxRect frame, GError **error)
{
  GPtrArray *shapes = self->settings.polygon_shapes;

  if (self->polygons &&
      (self->polygons->shapes != shapes || !glfx_rect_equal (self->polygons->frame, frame)))
    g_clear_pointer (&self->polygons, glfx_polygons_free);
  if (!shapes || shapes->len == 0)
    return TRUE;
  if (!self->polygons)
    self->polygons = glfx_polygons_new (shapes, frame);
  g_array_append_vals (self->boxes, self->polygons->bounds->data, shapes->len);
  return self->polygons->empty < 0 || !hides_its_shapes (self) ||
      glfx_redaction_refuse_shape (
          self->settings.name, "Polygon", self->polygons->empty + 1, frame, error);
}

static void
check_mask_timing (GlfxCoverage *self, const GlfxFrameContext *frame)
{
  const GlfxCoverageSettings *settings = &self->settings;
  const GlfxLayerTiming timing = glfx_image_get_timing (settings->mask);

  if (timing == GLFX_LAYER_STALE)
    doubt (self, frame, "its mask is missing or stale");

  /* A video that has ended says nothing of where a secret has moved to since. */
  if (timing != GLFX_LAYER_HELD || !settings->hides)
    return;
  doubt (self, frame, "its mask has not begun, or has ended");
  if (!self->record.warned_of_mask)
    GST_ELEMENT_WARNING (frame->element, STREAM, FAILED,
        ("The mask %s has no frame for %.2f s. Where it has none, glfx%s covers everything.",
            glfx_image_get_location (settings->mask), frame->time, settings->name),
        (NULL));
  self->record.warned_of_mask = TRUE;
}

/* Adds dummy boxes for the rehearsal of the first frame. They come in every size, because the
 * shaders that a redaction needs depend on the size of the box. */
static void
add_stand_ins (GlfxCoverage *self, GlfxWalk *walk, GlfxRect whole)
{
  for (gint side = 8; side < MIN (whole.max[GLFX_X], whole.max[GLFX_Y]); side *= 2)
    g_array_append_vals (self->boxes, &(GlfxRect){ .max = { side, side } }, 1);
  walk->has_stand_ins = TRUE;
}

gboolean
glfx_coverage_prepare (
    GlfxCoverage *self, const GlfxFrameContext *frame, GlfxWalk *walk, GError **error)
{
  const GlfxCoverageSettings *settings = &self->settings;
  const GlfxRect whole = settings->stage.frame;
  GArray *boxes = g_array_set_size (self->boxes, 0);

  self->in_doubt = FALSE;
  if (settings->mask)
    check_mask_timing (self, frame);
  if (frame->wants_stand_ins && settings->style.varies)
    add_stand_ins (self, walk, whole);
  else if (settings->roi && !add_detections (self, frame, error))
    return FALSE;
  /* Without other shapes the region always counts, and its defaults make it the whole frame. */
  if ((!has_shapes (settings) || has_region (settings)) && !add_region (self, whole, error))
    return FALSE;
  if (settings->box_shapes && !add_boxes (self, whole, error))
    return FALSE;
  if (settings->timed_boxes && !add_timed_boxes (self, frame, error))
    return FALSE;

  for (guint i = boxes->len; i-- > 0;) {
    if (glfx_rect_is_empty (g_array_index (boxes, GlfxRect, i)))
      g_array_remove_index_fast (boxes, i);
  }
  if (hides_its_shapes (self) && !glfx_rect_is_empty (settings->stage.echo.copy)) {
    if (settings->mask || settings->polygon_shapes || settings->style.shape != GLFX_RECTANGLE)
      return glfx_redaction_refuse_echo (settings->name, error);
    glfx_stage_add_echoes (&settings->stage, boxes);
  }
  if (!add_polygons (self, whole, error))
    return FALSE;
  walk->has_boxes |=
      settings->scope.is_on && boxes->len > 0 && (has_shapes (settings) || has_region (settings));
  walk->in_doubt |= settings->scope.is_on && self->in_doubt;
  return TRUE;
}

gboolean
glfx_coverage_is_confined (const GlfxCoverage *self)
{
  const GlfxCoverageSettings *settings = &self->settings;

  return has_shapes (settings) || has_region (settings) || settings->mask || settings->invert ||
      settings->style.shape != GLFX_RECTANGLE;
}

gboolean
glfx_coverage_is_nothing (const GlfxCoverage *self)
{
  return self->boxes->len == 0 && !self->in_doubt && !self->settings.invert;
}

GlfxPicture *
glfx_coverage_read_mask (const GlfxCoverage *self, GlfxImage *image, const GlfxSpace *space)
{
  GlfxPicture *mask =
      glfx_image_get_mask (image, space, self->settings.stage.source, self->settings.mask_channel);

  return glfx_mask_shape_edge (mask, mask->inputs[0]->grid.step,
      (GlfxMaskEdge){ self->settings.mask_grow, self->settings.mask_feather });
}

static GlfxPicture *
cover_mask (const GlfxCoverageSettings *settings, const GlfxSpace *space)
{
  GlfxPicture *mask =
      glfx_image_get_mask (settings->mask, space, settings->stage.source, settings->mask_channel);
  const gdouble *cell = mask->inputs[0]->grid.step;

  if (settings->wave != 0) {
    /* The wave samples the stored image and not the mask made of it, which would need a texture of
     * its own. */
    GlfxPicture *waved = glfx_picture_derive (mask->inputs[0], glfx_wave_glsl);

    glfx_picture_set_uniform (waved, "wave",
        GLFX_FLOATS (
            settings->wave, settings->wave_scale, fmod (settings->wave_travel, GLFX_NOISE_PERIOD)));
    glfx_picture_set_input (mask, "colour", waved);
  }
  return glfx_mask_shape_edge (
      settings->hides ? glfx_redaction_harden (mask, settings->invert) : mask, cell,
      (GlfxMaskEdge){
          settings->mask_grow, settings->mask_feather, settings->hides, settings->invert });
}

static GlfxPicture *
cover_shapes (const GlfxCoverage *self, const GlfxSpace *space, GlfxRect *bounds)
{
  const guint n_boxes = self->boxes->len - (self->polygons ? self->polygons->bounds->len : 0);
  GlfxPicture *boxes = glfx_cover_boxes (
      space, (gconstpointer) self->boxes->data, n_boxes, self->settings.style, bounds);
  GlfxRect reach;

  if (!boxes || !self->polygons)
    return boxes;

  GlfxPicture *polygons =
      glfx_cover_polygons (space, self->polygons, self->settings.style.feather, &reach);
  *bounds = glfx_rect_unite (*bounds, reach);
  return glfx_picture_maximum (n_boxes > 0 ? boxes : NULL, polygons);
}

GlfxPicture *
glfx_coverage_build (const GlfxCoverage *self, const GlfxFrameContext *frame,
    const GlfxSpace *space, GlfxRect *bounds)
{
  const GlfxCoverageSettings *settings = &self->settings;

  *bounds = space->frame;
  if (self->in_doubt)
    return NULL;

  GlfxPicture *coverage = cover_shapes (self, space, bounds);
  if (settings->mask)
    coverage = glfx_picture_multiply (coverage, cover_mask (settings, space));
  if (settings->hides)
    *bounds = glfx_rect_intersect (glfx_redaction_widen (frame, *bounds), space->frame);
  if (!settings->invert)
    return coverage;

  *bounds = coverage ? space->frame : (GlfxRect){ 0 };
  return glfx_picture_mix (glfx_picture_new_grey (space, 1), glfx_picture_new_grey (space, 0),
      coverage ? coverage : glfx_picture_new_grey (space, 1));
}

void
glfx_coverage_note_drawn (
    GlfxCoverage *self, const GlfxWalk *walk, GlfxPicture *amount, GlfxRect area)
{
  GlfxWitness *witness = &self->record.covering;
  /* The range of alpha that counts as full cover. No alpha reaches 2, so a rehearsal with stand-ins
   * compiles the witness's shader but counts for nothing. */
  const gfloat full[] = { walk->has_stand_ins ? 2 : 254.5F / G_MAXUINT8, 2 };

  witness->has_seen |= !amount && !walk->has_stand_ins;
  if (amount && !witness->has_seen && !self->settings.scope.has_roi)
    glfx_witness_look (witness, amount, area, (const gdouble[]){ 1, 1 }, full);
}

void
glfx_coverage_conclude (GlfxCoverage *self, const GlfxFrameContext *frame, gboolean redaction)
{
  const GlfxCoverageSettings *settings = &self->settings;

  warn_if_unmatched (self, frame, 1);
  warn_if_silent (self, frame, 0);
  if (!self->record.has_frames)
    return;
  if (hides_its_shapes (self) && settings->timed_boxes && self->record.end > 0 &&
      !glfx_redaction_check_row_times (
          settings->name, settings->timed_boxes, self->record.end, frame->element))
    return;

  /* A detector that finds nothing leaves nothing to cover, and that is no fault. */
  if (redaction && !self->record.has_been_on)
    GST_ELEMENT_WARNING (frame->element, LIBRARY, SETTINGS,
        ("glfx%s covered no pixel of any frame, as it was never on: it and its groups need "
         "enabled=true, a mix above 0 and a start within the video",
            settings->name),
        (NULL));
  else if (redaction && !settings->scope.has_roi && !glfx_witness_conclude (&self->record.covering))
    GST_ELEMENT_WARNING (frame->element, LIBRARY, SETTINGS,
        ("glfx%s covered no pixel of any frame: check its box, its mask and its times",
            settings->name),
        (NULL));
}
