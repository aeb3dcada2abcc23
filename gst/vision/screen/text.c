/* glfxtext: boxes the text on a screen, and the secrets in it. */

#include "inputs/findings.h"
#include "vision/screen/readings.h"
#include "vision/screen/watcher.h"

#define ALL_TEXT "text"
#define DEFAULT_LANGUAGE "eng"
/* In seconds. It bridges the frames in which too little of a secret shows to be known. */
#define HOLD 0.3
/* In pixels, around a line's bounds. */
#define MARGIN 3

/* This many of the latest secrets are remembered by their look. */
#define MAX_REMEMBERED 32
/* In pixels. A change of at most this height is taken for a caret or typing, and the screen counts
 * as still. */
#define MAX_CARET_HEIGHT 48

typedef struct {
  GlfxSpot spot;
  /* Where it was read. */
  GlfxArea area;
  /* It has been seen in another column since, as when its window is dragged. */
  gboolean has_moved;
} KnownSecret;

G_DECLARE_FINAL_TYPE (GlfxText, glfx_text, GLFX, TEXT, GlfxWatcher)

struct _GlfxText {
  GlfxWatcher parent;
  GlfxRules *rules;
  GlfxReadings *readings;
  /* Of KnownSecret, the oldest first. */
  GArray *secrets;
  /* What has changed since the screen last stood still. */
  GlfxArea changed;
};

G_DEFINE_TYPE (GlfxText, glfx_text, GLFX_TYPE_WATCHER)
GST_ELEMENT_REGISTER_DEFINE (glfxtext, "glfxtext", GST_RANK_NONE, glfx_text_get_type ())

static gboolean
prepare (GlfxAnalyser *analyser, GlfxStream *stream, GError **error)
{
  GlfxText *self = GLFX_TEXT (analyser);
  g_autofree gchar *words = NULL, *pattern = NULL, *language = NULL;

  g_object_get (self, "words", &words, "pattern", &pattern, "language", &language, NULL);
  g_clear_pointer (&self->readings, glfx_readings_free);
  g_clear_pointer (&self->rules, glfx_rules_free);
  g_array_set_size (self->secrets, 0);
  if ((self->rules = glfx_rules_new (words, pattern, error)))
    self->readings = glfx_readings_new (self->rules, language ? language : DEFAULT_LANGUAGE, error);
  return self->readings != NULL;
}

static GQuark
get_label (GlfxSecretKind kind)
{
  return g_quark_from_static_string (glfx_secret_labels[kind]);
}

/* From here on the secret is followed by its look, which works where reading does not. */
static void
cover_span (GlfxWatcher *watcher, const GList *link, GlfxArea line, GlfxSpan span)
{
  const GlfxGrey luma = glfx_pixels_get_luma (glfx_watcher_get_notes (link)->pixels, 0);
  const GlfxArea area = glfx_area_intersect (glfx_grey_get_area (luma),
      glfx_area_grow (
          (GlfxArea){ line.x + span.left, line.y, span.right - span.left, line.height }, 1, 1));

  if (area.width == 0 || glfx_watcher_covers (watcher, get_label (span.kind), area))
    return;

  GArray *secrets = GLFX_TEXT (watcher)->secrets;
  const KnownSecret secret = {
    { glfx_pattern_new (glfx_grey_crop (luma, area)), get_label (span.kind) }, area
  };

  glfx_watcher_add_spot (watcher, link, secret.spot, (GlfxFit){ area.x, area.y, 1, 1 });
  if (secrets->len == MAX_REMEMBERED)
    g_array_remove_index (secrets, 0);
  g_array_append_val (secrets, secret);
}

static void
note_moves (GlfxText *self)
{
  for (guint i = 0; i < self->secrets->len; i++) {
    KnownSecret *secret = &g_array_index (self->secrets, KnownSecret, i);
    const GlfxFit fit = glfx_watcher_get_best_fit (GLFX_WATCHER (self), secret->spot.pattern);

    secret->has_moved |= fit.shown > 0 && ABS (fit.x - secret->area.x) > MARGIN;
  }
}

/* A scroll or a drag may bring a secret back cut in half, where it cannot be read but can still be
 * guessed. A search costs much less in the one column that a scroll keeps to. */
static void
seek_halves (GlfxText *self, const GList *link)
{
  g_autoptr (GArray) fits = g_array_new (FALSE, FALSE, sizeof (GlfxFit));

  for (guint i = 0; i < self->secrets->len; i++) {
    const KnownSecret *secret = &g_array_index (self->secrets, KnownSecret, i);
    const GlfxArea column = { secret->area.x + secret->area.width / 2, self->changed.y, 1,
      self->changed.height };

    if (self->changed.height <= MAX_CARET_HEIGHT ||
        glfx_watcher_get_best_fit (GLFX_WATCHER (self), secret->spot.pattern).shown > 0)
      continue;
    for (GlfxPatternPart part = GLFX_TOP_HALF; part <= GLFX_BOTTOM_HALF; part++)
      glfx_pattern_search (secret->spot.pattern, part, glfx_watcher_get_notes (link)->pixels,
          secret->has_moved ? self->changed : column, fits);
    for (guint k = 0; k < fits->len; k++)
      glfx_watcher_add_spot (
          GLFX_WATCHER (self), link, secret->spot, g_array_index (fits, GlfxFit, k));
    g_array_set_size (fits, 0);
  }
  self->changed = (GlfxArea){ 0 };
}

static gboolean
look (GlfxWatcher *watcher, const GlfxStream *stream, const GList *link, GlfxPixels *before,
    GlfxArea change, GError **error)
{
  GlfxText *self = GLFX_TEXT (watcher);
  const GlfxFrame *frame = link->data;
  const GlfxWatcherNotes *notes = frame->notes;
  const GArray *lines = glfx_readings_update (self->readings,
      glfx_pixels_get_luma (frame->pixels, 0), change.width > 0, frame->time,
      stream->is_live      ? GLFX_READ_LATER
          : frame->is_last ? GLFX_READ_ALL
                           : GLFX_READ_NOW);

  for (guint i = 0; i < lines->len; i++) {
    const GlfxShownLine *line = &g_array_index (lines, GlfxShownLine, i);
    const GArray *spans = line->reading->spans;
    const GlfxArea area = glfx_area_grow (line->area, MARGIN, MARGIN);

    if (!line->reading->is_blank)
      g_array_append_vals (
          notes->found, &(GlfxFound){ area, g_quark_from_static_string (ALL_TEXT) }, 1);
    for (guint k = 0; spans && k < spans->len; k++)
      cover_span (watcher, link, line->area, g_array_index (spans, GlfxSpan, k));
    /* Live, no frame waits, so a line that has not been read may be any kind of secret. */
    for (GlfxSecretKind kind = 0; !spans && stream->is_live && kind < GLFX_N_SECRETS; kind++) {
      if (glfx_rules_seek (self->rules, kind))
        g_array_append_vals (notes->found, &(GlfxFound){ area, get_label (kind) }, 1);
    }
  }
  note_moves (self);
  self->changed = glfx_area_unite (self->changed, change);
  if (change.height <= MAX_CARET_HEIGHT || frame->is_last)
    seek_halves (self, link);
  return TRUE;
}

static void
annotate (GlfxAnalyser *analyser, const GlfxStream *stream, const GlfxFrame *frame,
    gdouble seen_ahead, GstBuffer *buffer)
{
  GLFX_ANALYSER_CLASS (glfx_text_parent_class)
      ->annotate (analyser, stream, frame, seen_ahead, buffer);
  glfx_buffer_add_mark (buffer, ALL_TEXT);
  for (GlfxSecretKind kind = 0; kind < GLFX_N_SECRETS; kind++) {
    if (glfx_rules_seek (GLFX_TEXT (analyser)->rules, kind))
      glfx_buffer_add_mark (buffer, glfx_secret_labels[kind]);
  }
}

static void
finalize (GObject *object)
{
  GlfxText *self = GLFX_TEXT (object);

  g_clear_pointer (&self->readings, glfx_readings_free);
  g_clear_pointer (&self->rules, glfx_rules_free);
  g_array_unref (self->secrets);
  G_OBJECT_CLASS (glfx_text_parent_class)->finalize (object);
}

static void
glfx_text_class_init (GlfxTextClass *klass)
{
  GlfxAnalyserClass *analyser_class = GLFX_ANALYSER_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = finalize;
  analyser_class->prepare = prepare;
  analyser_class->annotate = annotate;
  GLFX_WATCHER_CLASS (klass)->hold = HOLD;
  GLFX_WATCHER_CLASS (klass)->look = look;
  glfx_analyser_install_text (
      analyser_class, "words", "Names or words for roi=words, with commas between", NULL);
  glfx_analyser_install_text (analyser_class, "pattern",
      "A regular expression for roi=pattern; letter case does not count", NULL);
  glfx_analyser_install_text (analyser_class, "language",
      "Tesseract's name for the script's language, such as deu or eng+rus", DEFAULT_LANGUAGE);
  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass), "glfx text",
      "Filter/Analyzer/Video",
      "Boxes text on a screen, for roi=text, email, ip, key, card, words and pattern",
      "The glfx project");
  gst_element_class_add_static_metadata (
      GST_ELEMENT_CLASS (klass), "example", "words=\"Jane Doe,ACME\" ! redact roi=words,email,key");
}

static void
clear_secret (gpointer secret)
{
  glfx_pattern_unref (((KnownSecret *) secret)->spot.pattern);
}

static void
glfx_text_init (GlfxText *self)
{
  self->secrets = g_array_new (FALSE, FALSE, sizeof (KnownSecret));
  g_array_set_clear_func (self->secrets, clear_secret);
}
