#include "vision/finder.h"

#include <math.h>

#include "inputs/findings.h"
#include "inputs/shapetext.h"

#define DEFAULT_THRESHOLD 0.5
/* Periods are counted in frames at this frame rate or more. Slower video is searched after fewer
 * frames, so that the time between searches does not grow. */
#define LEAST_RATE 23
/* A scene cut changes a thumbnail of the frame by more than CUT_CODES on average, and by more than
 * CUT_RATIO times as much as the frame before did. */
#define CUT_CODES 14
#define CUT_RATIO 2.5
/* A sighting with this fraction of the threshold is worth a look by someone who checks the result.
 */
#define NEAR_MISS 0.7

enum {
  THUMBNAIL_SIDE = 24,
  THUMBNAIL_LENGTH = 3 * THUMBNAIL_SIDE * THUMBNAIL_SIDE,
};

typedef struct {
  /* The boxes of the property `ignore`, from glfx_boxes_parse(), once a stream has started. */
  GPtrArray *zones;
  /* Of GlfxSweep. It is empty before the first frame. */
  GArray *sweeps;
  GlfxTracker tracker;
  /* The last frame's thumbnail, and its mean difference from the one before. */
  gfloat *thumbnail;
  gdouble change;
} GlfxFinderPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (GlfxFinder, glfx_finder, GLFX_TYPE_NEURAL)

static GlfxFinderPrivate *
get_private (gpointer self)
{
  return glfx_finder_get_instance_private (self);
}

void
glfx_sweeps_add (GArray *sweeps, GlfxSweep pattern, const GArray *tiles)
{
  for (guint i = 0; i < tiles->len; i++) {
    pattern.view = g_array_index (tiles, GlfxView, i);
    g_array_append_val (sweeps, pattern);
  }
}

static gboolean
run_search (gpointer data, GError **error)
{
  GlfxSearch *search = data;

  search->found = search->klass->search (
      search->network, search->pixels, &search->sweep.view, search->threshold, error);
  return search->found != NULL;
}

static void
search_free (gpointer data)
{
  GlfxSearch *search = data;

  if (search)
    g_clear_pointer (&search->found, g_array_unref);
  g_free (search);
}

static void
start_search (GlfxFinder *self, const GlfxStream *stream, GlfxFrame *frame, guint index)
{
  const GlfxFinderPrivate *priv = get_private (self);
  const GlfxFinderNotes *notes = frame->notes;
  const GlfxSearch search = { g_array_index (priv->sweeps, GlfxSweep, index), NULL,
    GLFX_FINDER_GET_CLASS (self), stream->network, frame->pixels, priv->tracker.threshold };

  notes->searches->pdata[index] = g_memdup2 (&search, sizeof search);
  glfx_jobs_start (&frame->jobs, run_search, notes->searches->pdata[index]);
}

gboolean
glfx_finder_search_all (
    GlfxFinder *self, const GlfxStream *stream, GlfxFrame *frame, GError **error)
{
  const GlfxFinderNotes *notes = frame->notes;

  for (guint i = 0; i < notes->searches->len; i++) {
    if (!notes->searches->pdata[i] &&
        (frame->is_last || !g_array_index (get_private (self)->sweeps, GlfxSweep, i).is_turned))
      start_search (self, stream, frame, i);
  }
  return glfx_jobs_finish (&frame->jobs, error);
}

static gboolean
detect_cut (GlfxFinderPrivate *priv, const GlfxStream *stream, GlfxPixels *pixels)
{
  const GlfxView view = glfx_view_of_whole (stream->size, 0, THUMBNAIL_SIDE, THUMBNAIL_SIDE);
  g_autofree gfloat *last = priv->thumbnail;
  const gdouble usual = priv->change;

  priv->thumbnail = glfx_pixels_sample (pixels, &view, GLFX_RGB, G_MAXUINT8);
  /* At the first frame the amount of motion is unknown, so assume that there is much. */
  priv->change = last ? 0 : CUT_CODES;
  for (guint i = 0; last && i < THUMBNAIL_LENGTH; i++)
    priv->change += fabsf (priv->thumbnail[i] - last[i]) / THUMBNAIL_LENGTH;
  return last && priv->change > MAX (CUT_CODES, CUT_RATIO * usual);
}

/* Only a file's periods are shortened, to fit the look-ahead and a low frame rate. Live video that
 * slows down has no time to spare, and no earlier frames to go back to. */
static gboolean
is_due (const GlfxSweep *sweep, const GlfxStream *stream, const GlfxFrame *frame)
{
  return stream->is_live ? sweep->n_waited >= sweep->period
                         : sweep->n_waited >= MIN (sweep->period, stream->room) ||
          frame->time + frame->duration - sweep->last_time > (sweep->period + 1.) / LEAST_RATE;
}

/* The first frame is searched in every view, as it may be the only one. After it the sweeps take
 * turns, so that each frame has about as much work. */
static void
start (GlfxAnalyser *analyser, const GlfxStream *stream, GlfxFrame *frame)
{
  GlfxFinder *self = GLFX_FINDER (analyser);
  GlfxFinderPrivate *priv = get_private (self);
  GlfxFinderNotes *notes = frame->notes;
  const gboolean is_first = priv->sweeps->len == 0;
  gint size;

  g_object_get (self, "threshold", &priv->tracker.threshold, "size", &size, NULL);
  if (is_first)
    GLFX_FINDER_GET_CLASS (self)->plan (stream, size > 0 ? size : G_MAXINT, priv->sweeps);
  notes->is_cut = detect_cut (priv, stream, frame->pixels);
  notes->searches = g_ptr_array_new_full (priv->sweeps->len, search_free);
  g_ptr_array_set_size (notes->searches, priv->sweeps->len);
  for (guint i = 0; i < priv->sweeps->len; i++) {
    GlfxSweep *sweep = &g_array_index (priv->sweeps, GlfxSweep, i);

    sweep->n_waited++;

    const gboolean has_turn = is_first || is_due (sweep, stream, frame);
    if (has_turn || (notes->is_cut && !sweep->is_turned))
      start_search (self, stream, frame, i);
    if (has_turn) {
      sweep->n_waited = is_first ? i % sweep->period : 0;
      sweep->last_time = frame->time;
    }
  }
}

static gboolean
finish (GlfxAnalyser *analyser, const GlfxStream *stream, const GList *link, GError **error)
{
  GlfxFrame *frame = link->data;

  return (!frame->is_last ||
             glfx_finder_search_all (GLFX_FINDER (analyser), stream, frame, error)) &&
      GLFX_FINDER_GET_CLASS (analyser)->track (
          GLFX_FINDER (analyser), stream, link, &get_private (analyser)->tracker, error);
}

static GlfxRect
get_real_frame (const GlfxStream *stream)
{
  return (GlfxRect){ .max = { round (stream->size.x / stream->aspect), stream->size.y } };
}

/* Returns the part of @box that is on the frame, in the frame's own pixels. */
static GlfxRect
to_real_pixels (const GlfxStream *stream, GlfxRect box)
{
  const GlfxRect square = { .max = { stream->size.x, stream->size.y } };

  return glfx_rect_intersect (
      glfx_rect_map (box, square, get_real_frame (stream)), get_real_frame (stream));
}

static gboolean
is_ignored (const GPtrArray *zones, const GlfxStream *stream, GlfxRect box)
{
  for (guint i = 0; i < zones->len; i++) {
    const GArray *lengths = zones->pdata[i];

    if (glfx_rect_contains (
            glfx_lengths_to_rect (&g_array_index (lengths, GlfxLength, 0), get_real_frame (stream)),
            to_real_pixels (stream, box)))
      return TRUE;
  }
  return FALSE;
}

static gboolean
is_tracked (const GArray *tracked, GlfxRect box)
{
  for (guint i = 0; i < tracked->len; i++) {
    if (glfx_rect_overlap (g_array_index (tracked, GlfxTrackedBox, i).box, box) > 0.5)
      return TRUE;
  }
  return FALSE;
}

/* Writes into @mark the box of the most confident upright sighting that no track covers, for
 * glfx-render's --review. */
static void
note_near_miss (const GlfxFinderPrivate *priv, const GlfxStream *stream,
    const GlfxFinderNotes *notes, const GArray *tracked, GstStructure *mark)
{
  gdouble best = NEAR_MISS * priv->tracker.threshold;

  for (guint i = 0; i < notes->searches->len; i++) {
    const GlfxSearch *done = notes->searches->pdata[i];

    for (guint f = 0; done && !done->sweep.is_turned && f < done->found->len; f++) {
      const GlfxSighting *sighting = &g_array_index (done->found, GlfxSighting, f);
      const GlfxRect box = to_real_pixels (stream, sighting->box);

      if (sighting->confidence < best || is_tracked (tracked, sighting->box) ||
          is_ignored (priv->zones, stream, sighting->box))
        continue;
      best = sighting->confidence;
      gst_structure_set (mark, "near-miss-left", G_TYPE_DOUBLE, box.min[GLFX_X], "near-miss-top",
          G_TYPE_DOUBLE, box.min[GLFX_Y], "near-miss-right", G_TYPE_DOUBLE, box.max[GLFX_X],
          "near-miss-bottom", G_TYPE_DOUBLE, box.max[GLFX_Y], NULL);
    }
  }
}

static void
annotate (GlfxAnalyser *analyser, const GlfxStream *stream, const GlfxFrame *frame,
    gdouble seen_ahead, GstBuffer *buffer)
{
  const gchar *label = GLFX_FINDER_GET_CLASS (analyser)->label;
  /* Where there is no room for all of the look-ahead, a longer hold still bridges as long a gap. */
  const gdouble hold =
      GLFX_TRACK_REACH + (stream->is_live ? 0 : MAX (GLFX_TRACK_REACH - seen_ahead, 0));
  GlfxFinderPrivate *priv = get_private (analyser);
  g_autoptr (GArray) found = glfx_tracker_locate (&priv->tracker, frame->time, hold);

  for (guint i = 0; i < found->len; i++) {
    const GlfxTrackedBox *tracked = &g_array_index (found, GlfxTrackedBox, i);
    const GlfxRect box = to_real_pixels (stream, tracked->box);

    if (glfx_rect_is_empty (box) || is_ignored (priv->zones, stream, tracked->seen))
      continue;

    const GlfxGrid pixels = glfx_grid_cover (box, 1, 1);
    GstVideoRegionOfInterestMeta *meta =
        gst_buffer_add_video_region_of_interest_meta (buffer, label, pixels.origin[GLFX_X],
            pixels.origin[GLFX_Y], pixels.count[GLFX_X], pixels.count[GLFX_Y]);
    meta->id = tracked->number;
    gst_video_region_of_interest_meta_add_param (meta,
        gst_structure_new ("detection", "confidence", G_TYPE_DOUBLE, tracked->confidence, "hold",
            G_TYPE_DOUBLE, GLFX_TRACK_REACH, "held", G_TYPE_BOOLEAN, tracked->is_held, "ahead-x",
            G_TYPE_DOUBLE, tracked->travel.x / stream->aspect / meta->w, "ahead-y", G_TYPE_DOUBLE,
            tracked->travel.y / meta->h, NULL));
  }

  const GlfxFinderNotes *notes = frame->notes;
  GstStructure *mark = glfx_buffer_add_mark (buffer, label);
  gst_structure_set (mark, "cut", G_TYPE_BOOLEAN, notes->is_cut, NULL);
  note_near_miss (priv, stream, notes, found, mark);
}

static gboolean
prepare (GlfxAnalyser *analyser, GlfxStream *stream, GError **error)
{
  GlfxFinderPrivate *priv = get_private (analyser);
  g_autofree gchar *ignore = NULL;

  g_object_get (analyser, "ignore", &ignore, NULL);
  g_clear_pointer (&priv->zones, g_ptr_array_unref);
  return (priv->zones = glfx_boxes_parse (ignore ? ignore : "", error)) &&
      GLFX_ANALYSER_CLASS (glfx_finder_parent_class)->prepare (analyser, stream, error);
}

static void
clear_notes (gpointer data)
{
  GlfxFinderNotes *notes = data;

  g_clear_pointer (&notes->searches, g_ptr_array_unref);
}

static void
reset (GlfxAnalyser *analyser)
{
  GlfxFinderPrivate *priv = get_private (analyser);

  glfx_tracker_forget (&priv->tracker);
  g_array_set_size (priv->sweeps, 0);
  g_clear_pointer (&priv->thumbnail, g_free);
}

static void
finalize (GObject *object)
{
  glfx_tracker_clear (&get_private (object)->tracker);
  g_array_unref (get_private (object)->sweeps);
  g_clear_pointer (&get_private (object)->zones, g_ptr_array_unref);
  G_OBJECT_CLASS (glfx_finder_parent_class)->finalize (object);
}

static void
glfx_finder_class_init (GlfxFinderClass *klass)
{
  GlfxAnalyserClass *analyser_class = GLFX_ANALYSER_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = finalize;
  analyser_class->look_ahead = GLFX_TRACK_REACH;
  analyser_class->notes_size = sizeof (GlfxFinderNotes);
  analyser_class->prepare = prepare;
  analyser_class->start = start;
  analyser_class->finish = finish;
  analyser_class->annotate = annotate;
  analyser_class->clear_notes = clear_notes;
  analyser_class->reset = reset;
  glfx_analyser_install_property (analyser_class,
      g_param_spec_double ("threshold", "Threshold",
          "The confidence from which something counts; lower hides more", 0.1, 1, DEFAULT_THRESHOLD,
          GLFX_ANALYSER_PARAM | GST_PARAM_MUTABLE_PLAYING));
  glfx_analyser_install_property (analyser_class,
      g_param_spec_int ("size", "Size",
          "The longest side to look at; less is faster and misses small things, and 0 is the full "
          "size",
          0, G_MAXINT, 0, GLFX_ANALYSER_PARAM | GST_PARAM_MUTABLE_READY));
  glfx_analyser_install_text (analyser_class, "ignore",
      "Spares what lies wholly in X,Y,WIDTH,HEIGHT, in pixels or %; several are separated by ;",
      NULL);
}

static void
glfx_finder_init (GlfxFinder *self)
{
  glfx_tracker_init (&get_private (self)->tracker);
  get_private (self)->sweeps = g_array_new (FALSE, FALSE, sizeof (GlfxSweep));
}
