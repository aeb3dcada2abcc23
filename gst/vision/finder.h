/* The base class of glfxfaces and glfxbodies. Searching each frame at every scale and angle would
 * take too long, so the views are spread over several frames, and tracks bridge the frames
 * between. */
#pragma once

#include "vision/neural.h"
#include "vision/tracker.h"

/* A faint sighting, which has only this fraction of the threshold, can still continue a track. */
#define GLFX_FAINT_FRACTION 0.7

/* A view that is searched from time to time. */
typedef struct {
  GlfxView view;
  /* The frames from one search to the next. */
  guint period;
  /* The view is rotated, to find what does not stand upright. */
  gboolean is_turned;
  /* Things under this size, in the frame's pixels, are found better in another view. */
  gdouble least_size;

  /*< private >*/
  guint n_waited;
  gdouble last_time;
} GlfxSweep;

/* One search of one view of a frame. */
typedef struct {
  GlfxSweep sweep;
  /* Of GlfxSighting, once the job is done. */
  GArray *found;

  /*< private >*/
  const struct _GlfxFinderClass *klass;
  GlfxNetwork *network;
  GlfxPixels *pixels;
  gdouble threshold;
} GlfxSearch;

/* The notes of a finder's frame. */
typedef struct {
  /* A GlfxSearch for each sweep, or NULL where it is not this frame's turn. */
  GPtrArray *searches;
  gboolean is_cut;
} GlfxFinderNotes;

#define GLFX_TYPE_FINDER (glfx_finder_get_type ())
G_DECLARE_DERIVABLE_TYPE (GlfxFinder, glfx_finder, GLFX, FINDER, GlfxNeural)

struct _GlfxFinderClass {
  GlfxNeuralClass parent_class;
  const gchar *label;

  /* Appends GlfxSweeps. No side of the frame is to be seen at more than @max_side pixels. */
  void (*plan) (const GlfxStream *stream, gint max_side, GArray *sweeps);
  /* Returns the GlfxSightings in @view that may turn out to reach @threshold, in any thread. */
  GArray *(*search) (GlfxNetwork *network, GlfxPixels *pixels, const GlfxView *view,
      gdouble threshold, GError **error);
  /* Gives @tracker the frame at @link, whose searches are done. */
  gboolean (*track) (GlfxFinder *self, const GlfxStream *stream, const GList *link,
      GlfxTracker *tracker, GError **error);
};

/* Appends a sweep like @pattern for each of @tiles, an array of GlfxView. */
void glfx_sweeps_add (GArray *sweeps, GlfxSweep pattern, const GArray *tiles);

/* Also searches the upright views whose turn it is not in @frame, or all if it is the last, and
 * waits for that. */
gboolean glfx_finder_search_all (
    GlfxFinder *self, const GlfxStream *stream, GlfxFrame *frame, GError **error);
