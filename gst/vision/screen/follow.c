/* glfxfollow: boxes what has been marked once, wherever it goes. */

#include <math.h>

#include "inputs/findings.h"
#include "inputs/imagefile.h"
#include "inputs/shapetext.h"
#include "vision/screen/pursuit.h"
#include "vision/screen/watcher.h"
#include "vision/tracker.h"

#define DEFAULT_LABEL "followed"
enum {
  MIN_SIDE = 4,
  MAX_TARGETS = 64,
  /* This many pixels around a box are examined to tell a screen recording from a camera's
   * picture. */
  NEIGHBOURHOOD = 64,
  /* In codes. A flat background, or paper, varies by up to PAPER_NOISE. A step of INK between
   * neighbouring pixels is the edge of something drawn on it. */
  PAPER_NOISE = 3,
  INK = 16,
};
/* In a screen recording, at least SCREEN_PAPER of the pixels are paper of one or two shades, and at
 * least SCREEN_SHARPNESS of the edges are a third as steep as the steepest. A lens blurs most edges
 * more than that. */
#define SCREEN_PAPER 0.5
#define SCREEN_SHARPNESS 0.3
/* In seconds. A stream that starts more than this after `at` no longer shows what was marked. */
#define MAX_LATENESS 1

typedef struct {
  GlfxPattern *pattern;
  gboolean is_on_screen;
  GlfxPursuit pursuit;
  guint number;
  /* What has changed since each part of the pattern was last searched for. */
  GlfxArea unsearched[GLFX_N_PARTS];
} Target;

/* A box whose frame is still to come. */
typedef struct {
  GlfxLength box[4];
  gdouble at;
} Marking;

G_DECLARE_FINAL_TYPE (GlfxFollow, glfx_follow, GLFX, FOLLOW, GlfxWatcher)

struct _GlfxFollow {
  GlfxWatcher parent;
  /* Of Marking. These three fields are set from the properties when a stream starts. */
  GArray *markings;
  GlfxGrey image;
  GQuark label;
  /* Of Target, one for each marking whose frame has come. */
  GArray *targets;
  guint64 n_frames;
  gdouble last_time;
  /* Frames have arrived that already had the label's mark, as from glfx-render's backward pass. */
  gboolean is_followed_upstream;
};

G_DEFINE_TYPE (GlfxFollow, glfx_follow, GLFX_TYPE_WATCHER)
GST_ELEMENT_REGISTER_DEFINE (glfxfollow, "glfxfollow", GST_RANK_NONE, glfx_follow_get_type ())

G_GNUC_PRINTF (2, 3)
static gboolean
refuse (GError **error, const gchar *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_propagate_error (
      error, g_error_new_valist (GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_SETTINGS, format, arguments));
  va_end (arguments);
  return FALSE;
}

/* What is transparent counts as white, as most pages are. */
static gboolean
read_image (const gchar *path, GlfxGrey *image, GError **error)
{
  g_auto (GlfxImageFile) file = { NULL };

  if (!glfx_image_file_read (&file, path, error))
    return FALSE;
  *image = glfx_grey_new (file.width, file.height);
  for (gsize i = 0; i < (gsize) file.width * file.height; i++) {
    const guint8 *pixel = file.pixels + 4 * i;
    const gdouble luma = 0.2126 * pixel[0] + 0.7152 * pixel[1] + 0.0722 * pixel[2];

    image->data[i] = round (G_MAXUINT8 + (luma - G_MAXUINT8) * pixel[3] / G_MAXUINT8);
  }
  return TRUE;
}

static gboolean
read_markings (GlfxFollow *self, const gchar *box, const gchar *at, GError **error)
{
  g_autoptr (GPtrArray) boxes = glfx_boxes_parse (box, error);
  g_auto (GStrv) times = g_strsplit (at && *at ? at : "0", ";", -1);
  const guint n_times = g_strv_length (times);

  if (!boxes)
    return FALSE;
  if (boxes->len == 0 || boxes->len > MAX_TARGETS)
    return refuse (error, "glfxfollow takes from 1 to %d boxes", MAX_TARGETS);
  if (n_times != 1 && n_times != boxes->len)
    return refuse (error, "at of glfxfollow takes one time, or one for each box");
  for (guint i = 0; i < boxes->len; i++) {
    const GArray *lengths = boxes->pdata[i];
    Marking marking;

    memcpy (marking.box, lengths->data, sizeof marking.box);
    if (!glfx_time_parse (times[i % n_times], &marking.at))
      return refuse (error, "at of glfxfollow must be " GLFX_TIME_FORMS ", not \"%s\"", at);
    g_array_append_val (self->markings, marking);
  }
  return TRUE;
}

static gboolean
prepare (GlfxAnalyser *analyser, GlfxStream *stream, GError **error)
{
  GlfxFollow *self = GLFX_FOLLOW (analyser);
  g_autofree gchar *box = NULL, *at = NULL, *image = NULL, *label = NULL;

  g_object_get (self, "box", &box, "at", &at, "image", &image, "label", &label, NULL);
  g_array_set_size (self->targets, 0);
  g_array_set_size (self->markings, 0);
  glfx_grey_clear (&self->image);
  self->label = g_quark_from_string (label ? label : DEFAULT_LABEL);
  self->n_frames = self->is_followed_upstream = 0;
  if (!box == !image)
    return refuse (error,
        "glfxfollow needs either box=X,Y,WIDTH,HEIGHT or image=FILE, to know what to follow");
  if (label && !g_regex_match_simple ("^[\\w-]+$", label, 0, 0))
    return refuse (error, "label of glfxfollow must be one word, such as plate");
  if (image && at)
    return refuse (error, "at of glfxfollow goes with box: an image is looked for in every frame");
  return image ? read_image (image, &self->image, error) : read_markings (self, box, at, error);
}

/* Sums a histogram from the bin @first up. */
static gsize
count_from (const gsize *counts, gint first)
{
  gsize sum = 0;

  for (gint code = first; code <= G_MAXUINT8; code++)
    sum += counts[code];
  return sum;
}

static gboolean
looks_like_screen (GlfxGrey grey)
{
  gsize shades[G_MAXUINT8 + 1] = { 0 }, steps[G_MAXUINT8 + 1] = { 0 }, n_paper = 0;
  gint greatest = 0;

  for (gint y = 0; y < grey.height; y++) {
    const guint8 *row = glfx_grey_get_row (grey, y);

    for (gint x = 1; x < grey.width; x++) {
      shades[row[x]]++;
      steps[ABS (row[x] - row[x - 1])]++;
      greatest = MAX (greatest, ABS (row[x] - row[x - 1]));
    }
  }
  for (gint n = 0; n < 2; n++) {
    gint paper = 0;

    for (gint code = 0; code <= G_MAXUINT8; code++)
      paper = shades[code] > shades[paper] ? code : paper;
    for (gint code = MAX (paper - PAPER_NOISE, 0); code <= MIN (paper + PAPER_NOISE, G_MAXUINT8);
         code++) {
      n_paper += shades[code];
      shades[code] = 0;
    }
  }
  return n_paper >= SCREEN_PAPER * grey.width * grey.height &&
      count_from (steps, greatest / 3) >= SCREEN_SHARPNESS * count_from (steps, INK);
}

static Target *
add_target (GlfxFollow *self, const gchar *name, GlfxGrey look, gboolean is_on_screen,
    GlfxGrey frame, GError **error)
{
  g_autoptr (GlfxPattern) pattern =
      MIN (look.width, look.height) >= MIN_SIDE ? glfx_pattern_new (look) : NULL;

  if (!pattern || glfx_pattern_is_blank (pattern)) {
    refuse (error,
        "glfxfollow finds nothing to follow in %s: it is blank, under %d pixels a side, or off the "
        "frame, which is %dx%d",
        name, MIN_SIDE, frame.width, frame.height);
    return NULL;
  }

  Target target = { g_steal_pointer (&pattern), is_on_screen };
  glfx_pursuit_init (&target.pursuit, look, is_on_screen);
  for (GlfxPatternPart part = 0; part < GLFX_N_PARTS; part++)
    target.unsearched[part] = glfx_grey_get_area (frame);
  g_array_append_val (self->targets, target);
  return &g_array_index (self->targets, Target, self->targets->len - 1);
}

static void
add_spot (GlfxFollow *self, const Target *target, const GList *link, GlfxFit fit)
{
  glfx_watcher_add_spot (GLFX_WATCHER (self), link,
      (GlfxSpot){ target->pattern, self->label, !target->is_on_screen }, fit);
}

static gboolean
take_image (GlfxFollow *self, GlfxGrey luma, GError **error)
{
  if (self->image.width > luma.width || self->image.height > luma.height)
    return refuse (error, "The image of glfxfollow is larger than the frame, which is %dx%d",
        luma.width, luma.height);
  return add_target (self, "its image", self->image,
             looks_like_screen (self->image) || looks_like_screen (luma), luma, error) != NULL;
}

static gboolean
take_box (GlfxFollow *self, const Marking *marking, const GList *link, GError **error)
{
  const GlfxFrame *frame = link->data;
  const GlfxGrey luma = glfx_pixels_get_luma (frame->pixels, 0);
  const GlfxRect whole = { .max = { luma.width, luma.height } };
  const GlfxRect box = glfx_rect_intersect (glfx_lengths_to_rect (marking->box, whole), whole);
  const GlfxGrid pixels = glfx_grid_cover (glfx_rect_is_empty (box) ? (GlfxRect){ 0 } : box, 1, 1);
  const GlfxArea area = { pixels.origin[GLFX_X], pixels.origin[GLFX_Y], pixels.count[GLFX_X],
    pixels.count[GLFX_Y] };

  if (marking->at > 0 && frame->stream_time > marking->at + MAX_LATENESS && self->n_frames == 1)
    return refuse (error, "glfxfollow cannot see its box at %g s, as the video starts at %g s",
        marking->at, frame->stream_time);

  g_autofree gchar *name = g_strdup_printf ("its box at %g s", marking->at);
  const Target *target = add_target (self, name, glfx_grey_crop (luma, area),
      looks_like_screen (
          glfx_grey_crop (luma, glfx_area_grow (area, NEIGHBOURHOOD, NEIGHBOURHOOD))),
      luma, error);
  if (target)
    add_spot (self, target, link, (GlfxFit){ area.x, area.y, 1, 1 });
  return target != NULL;
}

static gboolean
take_targets (GlfxFollow *self, const GList *link, GError **error)
{
  const GlfxFrame *frame = link->data;
  const GlfxInterval shown = { frame->stream_time,
    frame->stream_time + MAX (frame->duration, 1e-5) };

  if (self->image.data && self->targets->len == 0)
    return take_image (self, glfx_pixels_get_luma (frame->pixels, 0), error);
  for (guint i = 0; i < self->markings->len;) {
    const Marking *marking = &g_array_index (self->markings, Marking, i);

    if (shown.start < marking->at && !glfx_interval_meets (shown, marking->at, marking->at))
      i++;
    else if (take_box (self, marking, link, error))
      g_array_remove_index (self->markings, i);
    else
      return FALSE;
  }
  return TRUE;
}

/* Searches what has changed for the target's pattern. To save time while the screen moves, only the
 * whole pattern is sought in every frame, and the halves take turns. A spot that a half finds late
 * is traced back through the earlier frames. */
static void
search (GlfxFollow *self, Target *target, const GList *link, GlfxArea change)
{
  g_autoptr (GArray) fits = g_array_new (FALSE, FALSE, sizeof (GlfxFit));

  for (GlfxPatternPart part = 0; part < (target->is_on_screen ? GLFX_N_PARTS : 1); part++) {
    GlfxArea *unsearched = &target->unsearched[part];

    *unsearched = glfx_area_unite (*unsearched, change);
    if (unsearched->width > 0 &&
        (part == GLFX_WHOLE || change.width == 0 || part == self->n_frames % (2 * GLFX_N_PARTS) ||
            ((const GlfxFrame *) link->data)->is_last)) {
      glfx_pattern_search (
          target->pattern, part, glfx_watcher_get_notes (link)->pixels, *unsearched, fits);
      *unsearched = (GlfxArea){ 0 };
    }
  }
  for (guint i = 0; i < fits->len; i++)
    add_spot (self, target, link, g_array_index (fits, GlfxFit, i));
}

/* Returns whether the target is known to be covered. */
static gboolean
follow (GlfxFollow *self, Target *target, const GList *link, GlfxPixels *before, GlfxArea change)
{
  const gdouble time = ((const GlfxFrame *) link->data)->time;
  GlfxWatcherNotes *notes = glfx_watcher_get_notes (link);

  /* A camera's pictures seldom show a thing twice, and seldom exactly as before. */
  if (target->is_on_screen || !target->pursuit.is_sure)
    search (self, target, link, change);

  const GlfxFit fit = glfx_watcher_get_best_fit (GLFX_WATCHER (self), target->pattern);
  if (fit.shown == 1 && (target->is_on_screen || !target->pursuit.is_sure))
    glfx_pursuit_place (&target->pursuit, fit.x, fit.y, time);
  else
    glfx_pursuit_step (
        &target->pursuit, before, notes->pixels, time, MAX (time - self->last_time, 1e-3));

  /* On a screen the spots already cover the target, so the pursuit adds a box only after a zoom. */
  const GlfxArea area = !target->is_on_screen ||
          (target->pursuit.is_sure && fabs (target->pursuit.pose.scale - 1) > 0.01)
      ? glfx_pursuit_get_area (&target->pursuit, time)
      : (GlfxArea){ 0 };
  /* After a gap the track gets a new number, or a box file would make its box glide across the
   * gap. */
  target->number = area.width == 0 ? 0
      : target->number > 0         ? target->number
                                   : glfx_watcher_take_number ();
  g_array_append_vals (notes->found, &(GlfxFound){ area, self->label, target->number }, 1);
  return (target->pursuit.is_sure && !target->pursuit.may_be_other) ||
      (target->is_on_screen && fit.shown > 0);
}

static gboolean
look (GlfxWatcher *watcher, const GlfxStream *stream, const GList *link, GlfxPixels *before,
    GlfxArea change, GError **error)
{
  GlfxFollow *self = GLFX_FOLLOW (watcher);
  const GlfxFrame *frame = link->data;
  GlfxWatcherNotes *notes = frame->notes;

  self->n_frames++;
  if (!take_targets (self, link, error))
    return FALSE;
  notes->is_closed = self->targets->len == 0;
  for (guint i = 0; i < self->targets->len; i++)
    notes->is_lost |=
        !follow (self, &g_array_index (self->targets, Target, i), link, before, change);
  self->last_time = frame->time;
  return TRUE;
}

static void
annotate (GlfxAnalyser *analyser, const GlfxStream *stream, const GlfxFrame *frame,
    gdouble seen_ahead, GstBuffer *buffer)
{
  GlfxFollow *self = GLFX_FOLLOW (analyser);
  const gchar *label = g_quark_to_string (self->label);

  self->is_followed_upstream |= glfx_buffer_has_mark (buffer, label);
  GLFX_ANALYSER_CLASS (glfx_follow_parent_class)
      ->annotate (analyser, stream, frame, seen_ahead, buffer);
  gst_structure_set (glfx_buffer_add_mark (buffer, label), "lost", G_TYPE_BOOLEAN,
      ((const GlfxWatcherNotes *) frame->notes)->is_lost, NULL);
}

/* After a seek the targets keep their patterns, but their places are unknown. */
static void
reset (GlfxAnalyser *analyser)
{
  const GArray *targets = GLFX_FOLLOW (analyser)->targets;

  for (guint i = 0; i < targets->len; i++)
    glfx_pursuit_lose (&g_array_index (targets, Target, i).pursuit);
  GLFX_ANALYSER_CLASS (glfx_follow_parent_class)->reset (analyser);
}

static void
conclude (GlfxAnalyser *analyser)
{
  const GlfxFollow *self = GLFX_FOLLOW (analyser);

  if (self->n_frames > 0 && self->markings->len > 0 && !self->is_followed_upstream)
    GST_ELEMENT_WARNING (self, LIBRARY, SETTINGS,
        ("glfxfollow followed nothing, as the video ends before at=%g",
            g_array_index (self->markings, Marking, 0).at),
        (NULL));
}

static void
finalize (GObject *object)
{
  GlfxFollow *self = GLFX_FOLLOW (object);

  g_array_unref (self->markings);
  glfx_grey_clear (&self->image);
  g_array_unref (self->targets);
  G_OBJECT_CLASS (glfx_follow_parent_class)->finalize (object);
}

static void
glfx_follow_class_init (GlfxFollowClass *klass)
{
  GlfxAnalyserClass *analyser_class = GLFX_ANALYSER_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = finalize;
  analyser_class->prepare = prepare;
  analyser_class->annotate = annotate;
  analyser_class->reset = reset;
  analyser_class->conclude = conclude;
  GLFX_WATCHER_CLASS (klass)->hold = GLFX_TRACK_REACH;
  GLFX_WATCHER_CLASS (klass)->look = look;
  glfx_analyser_install_text (analyser_class, "box",
      "What to follow: X,Y,WIDTH,HEIGHT in pixels or %; several are separated by ;", NULL);
  glfx_analyser_install_text (analyser_class, "at",
      "When it lies in that box, as " GLFX_TIME_FORMS
      "; one for all, or one for each box; the first frame if unset",
      NULL);
  glfx_analyser_install_text (analyser_class, "image",
      "A picture of what to follow, at its size in the video, in place of box", NULL);
  glfx_analyser_install_text (
      analyser_class, "label", "The label of its boxes, for roi", DEFAULT_LABEL);
  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass), "glfx follow",
      "Filter/Analyzer/Video", "Boxes what has been marked once wherever it goes, for roi=followed",
      "The glfx project");
  gst_element_class_add_static_metadata (
      GST_ELEMENT_CLASS (klass), "example", "box=40%,40%,20%,20% at=0 ! redact roi=followed");
}

static void
clear_target (gpointer data)
{
  Target *target = data;

  glfx_pattern_unref (target->pattern);
  glfx_pursuit_clear (&target->pursuit);
}

static void
glfx_follow_init (GlfxFollow *self)
{
  self->markings = g_array_new (FALSE, FALSE, sizeof (Marking));
  self->targets = g_array_new (FALSE, FALSE, sizeof (Target));
  g_array_set_clear_func (self->targets, clear_target);
}
