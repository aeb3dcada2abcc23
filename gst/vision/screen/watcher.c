#include "vision/screen/watcher.h"

#include <math.h>

#include "vision/tracker.h"

/* In seconds. A thing can be covered for this long before the frame in which it is found. */
#define LOOK_AHEAD 4
/* In pixels. A codec spreads an edge this far, and a fit may be off by a fraction. */
#define MARGIN 2
/* The default of roi-margin. The boxes claim to include this much already, so that effects do not
 * add it: a fraction of a long line's width would hide the text beside it. */
#define USUAL_MARGIN 0.1
/* To find how a spot has moved, it is matched together with SURROUNDINGS pixels around it, up to
 * REACH pixels away vertically and half that sideways. All three are pixels of a frame of half the
 * size. */
enum {
  SURROUNDINGS = 24,
  MAX_SURROUNDED_WIDTH = 160,
  REACH = 112,
};
/* If this fraction of a pattern matches, that is no coincidence. */
#define SURE_PART 0.4
/* Past this, a screen is full of copies, and more spots would only take time. */
#define MAX_SPOTS 512

typedef struct {
  /* Of GlfxSpot. */
  GArray *spots;
  /* The latest frame that differed from the one before. */
  GlfxPixels *pixels;
} GlfxWatcherPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (GlfxWatcher, glfx_watcher, GLFX_TYPE_ANALYSER)

static GlfxWatcherPrivate *
get_private (gpointer self)
{
  return glfx_watcher_get_instance_private (self);
}

static GlfxArea
get_area (const GlfxSpot *spot)
{
  return (
      GlfxArea){ spot->fit.x, spot->fit.y, spot->pattern->grey.width, spot->pattern->grey.height };
}

static GlfxArea
get_cover (const GlfxSpot *spot)
{
  return glfx_area_grow (get_area (spot), MARGIN, MARGIN);
}

/* Writes to @shifts up to two guesses of how the surroundings of @area have moved, and returns
 * their number. The best match is often something that stands still, such as a toolbar, so the
 * second best is given too. */
static guint
guess_shifts (GlfxArea area, GlfxPixels *from, GlfxPixels *to, gint shifts[2][GLFX_N_AXES])
{
  const GlfxGrey before = glfx_pixels_get_luma (from, 1), after = glfx_pixels_get_luma (to, 1);
  const GlfxArea frame = glfx_grey_get_area (before);
  GlfxArea around = glfx_area_intersect (frame,
      glfx_area_grow ((GlfxArea){ area.x / 2, area.y / 2, area.width / 2, area.height / 2 },
          SURROUNDINGS, SURROUNDINGS));
  GlfxPeak peaks[2];

  around.width = MIN (around.width, MAX_SURROUNDED_WIDTH);
  around.height = MIN (around.height, MAX_SURROUNDED_WIDTH);

  /* Part of the surroundings may leave the frame, which is filled out with its own edges. */
  const GlfxArea searched = glfx_area_grow (around, REACH / 2, REACH);
  g_auto (GlfxGrey) window = glfx_grey_new (searched.width, searched.height);
  glfx_grey_extract (after,
      (GlfxPose){ { searched.x + searched.width / 2., searched.y + searched.height / 2. }, 1 },
      window);

  const guint count =
      glfx_grey_match (window, glfx_grey_crop (before, around), GLFX_CORNERS, peaks, 2);
  guint n_good = 0;
  for (; n_good < count && peaks[n_good].score > 0.35; n_good++) {
    shifts[n_good][GLFX_X] = 2 * (peaks[n_good].x - REACH / 2);
    shifts[n_good][GLFX_Y] = 2 * (peaks[n_good].y - REACH);
  }
  return n_good;
}

/* Updates @best if more of the pattern shows after @shift, and returns whether all of it does. A
 * small part of a pattern fits in many places, so it counts only if the shift @is_likely. */
static gboolean
try_shift (const GlfxSpot *spot, GlfxGrey frame, const gint shift[GLFX_N_AXES], gboolean is_likely,
    GlfxFit *best)
{
  const GlfxFit fit = glfx_pattern_fit (
      spot->pattern, frame, spot->fit.x + shift[GLFX_X], spot->fit.y + shift[GLFX_Y]);
  const gdouble least = spot->needs_whole ? 1 : is_likely && spot->fit.shown > 0 ? 0 : SURE_PART;

  if (fit.shown > best->shown && fit.shown >= least)
    *best = fit;
  return best->shown == 1;
}

/* Moves the spot from one frame to the next, forward or backward in time. @hint is the shift of the
 * last spot that was found whole, which is tried first because a scroll moves many spots alike. */
static void
move (GlfxSpot *spot, GlfxPixels *from, GlfxPixels *to, gint hint[GLFX_N_AXES])
{
  static const gint still[GLFX_N_AXES];
  const GlfxGrey frame = glfx_pixels_get_luma (to, 0);
  gint guesses[2][GLFX_N_AXES] = { 0 };
  GlfxFit best = { 0 };

  /* A visible spot whose pixels are unchanged has not moved. An unseen spot may move even so, since
   * what shows in its place is something else. */
  if (from == to ||
      (spot->fit.shown > 0 &&
          glfx_grey_find_change (glfx_pixels_get_luma (from, 0), frame, get_area (spot)).width ==
              0)) {
    spot->shift[GLFX_X] = spot->shift[GLFX_Y] = 0;
    return;
  }

  gboolean is_whole =
      try_shift (spot, frame, hint, memcmp (hint, still, sizeof still) != 0, &best) ||
      try_shift (spot, frame, spot->shift, FALSE, &best) ||
      try_shift (spot, frame, still, FALSE, &best);
  const guint n_guesses = is_whole ? 0 : guess_shifts (get_area (spot), from, to, guesses);
  /* What stands still beside it, such as a toolbar, says nothing of a spot that was moving. */
  const gint *shift = guesses[n_guesses == 2 && memcmp (guesses[0], still, sizeof still) == 0 &&
      memcmp (spot->shift, still, sizeof still) != 0];

  for (guint i = 0; i < MAX (n_guesses, 1) && !is_whole; i++)
    is_whole = try_shift (spot, frame, guesses[i], i == 0 || guesses[i] == shift, &best);
  /* A spot that is not seen moves with its surroundings. */
  if (best.shown == 0)
    best = (GlfxFit){ spot->fit.x + shift[GLFX_X], spot->fit.y + shift[GLFX_Y] };
  spot->shift[GLFX_X] = best.x - spot->fit.x;
  spot->shift[GLFX_Y] = best.y - spot->fit.y;
  spot->fit = best;
  if (best.shown == 1)
    memcpy (hint, spot->shift, sizeof spot->shift);
}

/* Returns FALSE once the spot has been unseen for too long. */
static gboolean
update_last_seen (GlfxWatcher *self, GlfxSpot *spot, gdouble time)
{
  if (spot->fit.shown > 0)
    spot->last_seen = time;
  return spot->fit.shown > 0 ||
      (!spot->needs_whole && fabs (time - spot->last_seen) <= GLFX_WATCHER_GET_CLASS (self)->hold);
}

static void
note (const GlfxSpot *spot, GArray *found)
{
  g_array_append_vals (found, &(GlfxFound){ get_cover (spot), spot->label, spot->number }, 1);
}

static gboolean
is_noted (const GlfxSpot *spot, const GArray *found)
{
  for (guint i = 0; i < found->len; i++) {
    const GlfxFound *other = &g_array_index (found, GlfxFound, i);

    if (other->number > 0 && other->label == spot->label &&
        glfx_area_contains (other->area, get_area (spot)))
      return TRUE;
  }
  return FALSE;
}

/* Follows a new spot back through the earlier frames and adds its box to each, until it is lost or
 * reaches a frame where it shows whole and is covered already. */
static void
trace_back (GlfxWatcher *self, GlfxSpot spot, const GList *link)
{
  gint hint[GLFX_N_AXES] = { 0 };

  for (; link->prev && !glfx_watcher_get_notes (link->prev)->is_closed; link = link->prev) {
    GlfxWatcherNotes *notes = glfx_watcher_get_notes (link->prev);

    move (&spot, glfx_watcher_get_notes (link)->pixels, notes->pixels, hint);
    if (!update_last_seen (self, &spot, ((const GlfxFrame *) link->prev->data)->time))
      return;
    if (!is_noted (&spot, notes->found))
      note (&spot, notes->found);
    else if (spot.fit.shown == 1)
      return;
    notes->is_lost &= spot.fit.shown == 0;
  }
}

gboolean
glfx_watcher_covers (GlfxWatcher *self, GQuark label, GlfxArea area)
{
  const GArray *spots = get_private (self)->spots;

  for (guint i = 0; i < spots->len; i++) {
    const GlfxSpot *spot = &g_array_index (spots, GlfxSpot, i);

    if (spot->label == label && spot->fit.shown > 0 && glfx_area_contains (get_cover (spot), area))
      return TRUE;
  }
  return FALSE;
}

guint
glfx_watcher_take_number (void)
{
  static gint n_numbers;

  return g_atomic_int_add (&n_numbers, 1) + 1;
}

void
glfx_watcher_add_spot (GlfxWatcher *self, const GList *link, GlfxSpot spot, GlfxFit fit)
{
  GArray *spots = get_private (self)->spots;

  spot.fit = fit;
  spot.last_seen = ((const GlfxFrame *) link->data)->time;
  if (glfx_watcher_covers (self, spot.label, get_area (&spot)))
    return;

  /* The new spot replaces those inside it and keeps their track, as when a word grows while it is
   * typed. */
  for (guint i = spots->len; i-- > 0;) {
    const GlfxSpot *other = &g_array_index (spots, GlfxSpot, i);

    if (other->label == spot.label && glfx_area_contains (get_cover (&spot), get_area (other))) {
      spot.number = other->number;
      g_array_remove_index (spots, i);
    }
  }
  spot.number = spot.number > 0 ? spot.number : glfx_watcher_take_number ();
  if (spots->len >= MAX_SPOTS) {
    note (&spot, glfx_watcher_get_notes (link)->found);
    return;
  }
  glfx_pattern_ref (spot.pattern);
  g_array_append_val (spots, spot);
  trace_back (self, spot, link);
}

GlfxFit
glfx_watcher_get_best_fit (GlfxWatcher *self, const GlfxPattern *pattern)
{
  const GArray *spots = get_private (self)->spots;
  GlfxFit best = { 0 };

  for (guint i = 0; i < spots->len; i++) {
    const GlfxSpot *spot = &g_array_index (spots, GlfxSpot, i);

    if (spot->pattern == pattern && spot->fit.shown > best.shown)
      best = spot->fit;
  }
  return best;
}

static gboolean
finish (GlfxAnalyser *analyser, const GlfxStream *stream, const GList *link, GError **error)
{
  GlfxWatcher *self = GLFX_WATCHER (analyser);
  GlfxWatcherPrivate *priv = get_private (self);
  const GlfxFrame *frame = link->data;
  GlfxWatcherNotes *notes = frame->notes;
  g_autoptr (GlfxPixels) before = g_steal_pointer (&priv->pixels);
  const GlfxGrey luma = glfx_pixels_get_luma (frame->pixels, 0);
  const GlfxArea change = before
      ? glfx_grey_find_change (glfx_pixels_get_luma (before, 0), luma, glfx_grey_get_area (luma))
      : glfx_grey_get_area (luma);
  gint hint[GLFX_N_AXES] = { 0 };

  priv->pixels = glfx_pixels_ref (change.width > 0 ? frame->pixels : before);
  notes->pixels = glfx_pixels_ref (priv->pixels);
  notes->found = g_array_new (FALSE, FALSE, sizeof (GlfxFound));
  for (guint i = priv->spots->len; i-- > 0;) {
    GlfxSpot *spot = &g_array_index (priv->spots, GlfxSpot, i);

    move (spot, before, priv->pixels, hint);
    if (!update_last_seen (self, spot, frame->time))
      g_array_remove_index (priv->spots, i);
  }
  if (!GLFX_WATCHER_GET_CLASS (self)->look (self, stream, link, before, change, error))
    return FALSE;
  for (guint i = 0; i < priv->spots->len; i++)
    note (&g_array_index (priv->spots, GlfxSpot, i), notes->found);
  return TRUE;
}

static void
annotate (GlfxAnalyser *analyser, const GlfxStream *stream, const GlfxFrame *frame,
    gdouble seen_ahead, GstBuffer *buffer)
{
  const GlfxWatcherNotes *notes = frame->notes;
  const GlfxArea whole = glfx_grey_get_area (glfx_pixels_get_luma (notes->pixels, 0));

  for (guint i = 0; i < notes->found->len; i++) {
    const GlfxFound *found = &g_array_index (notes->found, GlfxFound, i);
    const GlfxArea area = glfx_area_intersect (found->area, whole);

    if (area.width == 0)
      continue;

    GstVideoRegionOfInterestMeta *meta = gst_buffer_add_video_region_of_interest_meta_id (
        buffer, found->label, area.x, area.y, area.width, area.height);
    meta->id = found->number;
    gst_video_region_of_interest_meta_add_param (meta,
        gst_structure_new ("detection", "confidence", G_TYPE_DOUBLE, notes->is_lost ? 0. : 1.,
            "hold", G_TYPE_DOUBLE, GLFX_TRACK_REACH, "margin", G_TYPE_DOUBLE, USUAL_MARGIN, NULL));
  }
}

static void
clear_notes (gpointer data)
{
  GlfxWatcherNotes *notes = data;

  g_clear_pointer (&notes->pixels, glfx_pixels_unref);
  g_clear_pointer (&notes->found, g_array_unref);
}

static void
reset (GlfxAnalyser *analyser)
{
  g_array_set_size (get_private (analyser)->spots, 0);
  g_clear_pointer (&get_private (analyser)->pixels, glfx_pixels_unref);
}

static void
finalize (GObject *object)
{
  g_array_unref (get_private (object)->spots);
  G_OBJECT_CLASS (glfx_watcher_parent_class)->finalize (object);
}

static void
glfx_watcher_class_init (GlfxWatcherClass *klass)
{
  GlfxAnalyserClass *analyser_class = GLFX_ANALYSER_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = finalize;
  analyser_class->look_ahead = LOOK_AHEAD;
  analyser_class->notes_size = sizeof (GlfxWatcherNotes);
  analyser_class->finish = finish;
  analyser_class->annotate = annotate;
  analyser_class->clear_notes = clear_notes;
  analyser_class->reset = reset;
}

static void
clear_spot (gpointer spot)
{
  glfx_pattern_unref (((GlfxSpot *) spot)->pattern);
}

static void
glfx_watcher_init (GlfxWatcher *self)
{
  get_private (self)->spots = g_array_new (FALSE, FALSE, sizeof (GlfxSpot));
  g_array_set_clear_func (get_private (self)->spots, clear_spot);
}
