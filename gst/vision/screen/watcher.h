/* The base class of glfxfollow and glfxtext. A spot is one place where a pattern shows. Once a
 * subclass has found one, it is followed forward until it is gone, and backward through the frames
 * that are held back. */
#pragma once

#include "vision/analyser.h"
#include "vision/screen/pattern.h"

typedef struct {
  GlfxArea area;
  GQuark label;
  /* The track, from 1, or 0 for none. */
  guint number;
} GlfxFound;

/* The notes of a watcher's frame. */
typedef struct {
  /* Successive frames that differ only by noise share the pixels of the first. */
  GlfxPixels *pixels;
  /* Of GlfxFound. */
  GArray *found;
  /* The element has lost something that it follows in this frame. */
  gboolean is_lost;
  /* No box may be traced back into this frame. */
  gboolean is_closed;
} GlfxWatcherNotes;

typedef struct {
  GlfxPattern *pattern;
  GQuark label;
  /* Only a fit of the whole pattern counts. A camera's pictures need that, as the background in the
   * box stays when the thing has gone. */
  gboolean needs_whole;

  /*< private >*/
  guint number;
  GlfxFit fit;
  /* How the spot moved into the latest frame, and when any part of it last showed. */
  gint shift[GLFX_N_AXES];
  gdouble last_seen;
} GlfxSpot;

#define GLFX_TYPE_WATCHER (glfx_watcher_get_type ())
G_DECLARE_DERIVABLE_TYPE (GlfxWatcher, glfx_watcher, GLFX, WATCHER, GlfxAnalyser)

struct _GlfxWatcherClass {
  GlfxAnalyserClass parent_class;
  /* The seconds that a spot stays covered after it was last seen. */
  gdouble hold;

  /* Looks at the frame at @link, to which the spots have been moved. It differs from the frame
   * @before, which may be NULL, only in @change. */
  gboolean (*look) (GlfxWatcher *self, const GlfxStream *stream, const GList *link,
      GlfxPixels *before, GlfxArea change, GError **error);
};

/* Starts a spot with the public fields of @spot at @fit in the frame at @link, unless one with its
 * label covers that place already. */
void glfx_watcher_add_spot (GlfxWatcher *self, const GList *link, GlfxSpot spot, GlfxFit fit);
/* The fit of the spot in which the most of @pattern shows now. Its `shown` is 0 if there is none.
 */
GlfxFit glfx_watcher_get_best_fit (GlfxWatcher *self, const GlfxPattern *pattern);
/* Whether the spots with this @label cover @area in the latest frame. */
gboolean glfx_watcher_covers (GlfxWatcher *self, GQuark label, GlfxArea area);
/* Returns a number for a new track. Several elements may use one label, so numbers are unique in
 * the whole process. */
guint glfx_watcher_take_number (void);

static inline GlfxWatcherNotes *
glfx_watcher_get_notes (const GList *link)
{
  return ((const GlfxFrame *) link->data)->notes;
}
