/* glfxfaces: attaches a box around each head.
 *
 * The periodic searches find a face within a few frames of its appearing. Close-ups then follow it
 * back through those frames, and forward from there. */

#include <math.h>

#include "vision/closeup.h"
#include "vision/finder.h"
#include "vision/yunet.h"

/* The frame is searched as a pyramid. Each level is a third of the size of the last, down to one at
 * which a face that fills the frame is found. A frame under MIN_FIRST_SIDE is first enlarged by up
 * to 2, which helps with small faces. */
#define SCALE_RATIO 3
#define MIN_FIRST_SIDE 640
#define MAX_LAST_SIDE 200
/* Rotated views have this fraction of the upright views' scale, but their longer side is not
 * reduced below MIN_TURNED_SIDE. */
#define TURNED_FRACTION 0.4
#define MIN_TURNED_SIDE 768
/* The network finds nearly all faces that tilt by up to 30 degrees, so views are 60 degrees
 * apart. */
#define N_ANGLES 6
/* In a view's pixels. A face that is larger than the overlap may lie whole in no tile, so it is
 * left to the next level. At a level of one tile, that limit is MAX_FACE. */
#define MAX_TILE 704
#define TILE_OVERLAP 64
#define MAX_FACE 180
/* The frames between two searches of a tile. On live video the periods grow, so that each frame
 * searches about LIVE_TILES upright tiles of a level at most. */
#define UPRIGHT_PERIOD 5
#define TURNED_PERIOD 15
#define LIVE_TILES 1.5
/* A sighting with the first fraction of the threshold is checked in a close-up. A small upright one
 * needs only the second. */
#define DOUBTFUL_FRACTION 0.4
#define GLIMPSE_FRACTION 0.15

G_DECLARE_FINAL_TYPE (GlfxFaces, glfx_faces, GLFX, FACES, GlfxFinder)

struct _GlfxFaces {
  GlfxFinder parent;
};

G_DEFINE_TYPE (GlfxFaces, glfx_faces, GLFX_TYPE_FINDER)
GST_ELEMENT_REGISTER_DEFINE (glfxfaces, "glfxfaces", GST_RANK_NONE, glfx_faces_get_type ())

/* An upright level of one tile is cheap, so it is searched in every second frame, or in every frame
 * of live video, where a face cannot be followed backward. */
static guint
choose_period (const GlfxStream *stream, gboolean is_turned, guint n_tiles)
{
  const guint usual = is_turned ? TURNED_PERIOD : UPRIGHT_PERIOD;

  if (!stream->is_live)
    return !is_turned && n_tiles == 1 ? 2 : usual;
  return !is_turned && n_tiles == 1 ? 1
                                    : MAX (usual, n_tiles / LIVE_TILES * usual / UPRIGHT_PERIOD);
}

/* Appends the sweeps of each level of the pyramid, for views that are rotated by @turn. */
static void
plan_angle (const GlfxStream *stream, gdouble turn, gdouble zoom, GArray *sweeps)
{
  const gdouble angle = stream->up + turn;
  const GlfxPoint size = glfx_view_of_whole (stream->size, angle, 1, 1).step;
  gdouble least_face = 0;

  for (gint level = 0;; level++) {
    const gdouble step = pow (SCALE_RATIO, level) / zoom;
    const GlfxView whole = { { stream->size.x / 2, stream->size.y / 2 }, angle, { step, step },
      MAX (lround (size.x / step), 1), MAX (lround (size.y / step), 1) };
    g_autoptr (GArray) tiles = glfx_view_cut (&whole, MAX_TILE, GLFX_YUNET_ALIGNMENT, TILE_OVERLAP);
    const GlfxSweep sweep = { .period = choose_period (stream, turn > 0, tiles->len),
      .is_turned = turn > 0,
      .least_size = least_face };

    least_face = (tiles->len > 1 ? TILE_OVERLAP : MAX_FACE) * step;
    glfx_sweeps_add (sweeps, sweep, tiles);
    if (MIN (whole.width, whole.height) <= MAX_LAST_SIDE)
      return;
  }
}

static void
plan (const GlfxStream *stream, gint max_side, GArray *sweeps)
{
  const gdouble longer = MAX (stream->size.x, stream->size.y);
  const gdouble zoom = MIN (CLAMP (MIN_FIRST_SIDE / longer, 1, 2), max_side / longer);
  const gdouble turned_zoom = MIN (zoom, MAX (zoom * TURNED_FRACTION, MIN_TURNED_SIDE / longer));

  for (gint i = 0; i < N_ANGLES; i++)
    plan_angle (stream, i * 2 * G_PI / N_ANGLES, i == 0 ? zoom : turned_zoom, sweeps);
}

static GArray *
search (GlfxNetwork *network, GlfxPixels *pixels, const GlfxView *view, gdouble threshold,
    GError **error)
{
  return glfx_yunet_search (network, pixels, view, GLIMPSE_FRACTION * threshold, error);
}

/* The work on one frame. */
typedef struct {
  /* The fields that all close-ups of this frame have in common. */
  GlfxCloseUp common;
  GlfxFrame *frame;
  GlfxTracker *tracker;
  /* Of GlfxSighting: those for the tracker, and those that a close-up must verify first. */
  GArray *seen, *doubtful;
  /* The GlfxCloseUps that are under way. */
  GPtrArray *close_ups;
} Work;

static void
close_up_free (gpointer data)
{
  GlfxCloseUp *close_up = data;

  g_array_unref (close_up->found);
  g_free (close_up);
}

static void
start_close_up (Work *work, GlfxJobFunc func, GlfxCloseUp close_up)
{
  close_up.found = glfx_sightings_new ();
  g_ptr_array_add (work->close_ups, g_memdup2 (&close_up, sizeof close_up));
  glfx_jobs_start (&work->frame->jobs, func, work->close_ups->pdata[work->close_ups->len - 1]);
}

/* Waits for the close-ups, and merges what they have found into `seen`. */
static gboolean
finish_close_ups (Work *work, GError **error)
{
  if (!glfx_jobs_finish (&work->frame->jobs, error))
    return FALSE;
  for (guint i = 0; i < work->close_ups->len; i++) {
    const GlfxCloseUp *close_up = work->close_ups->pdata[i];

    g_array_append_vals (work->seen, close_up->found->data, close_up->found->len);
  }
  g_ptr_array_set_size (work->close_ups, 0);
  glfx_sightings_merge (work->seen);
  return TRUE;
}

/* Whether @face crosses an inner edge of its tile, and is so small that a neighbouring tile holds
 * all of it. */
static gboolean
is_cut_off (const GlfxSighting *face, const GlfxView *view, const GlfxStream *stream)
{
  const gdouble centre[] = { face->centre.x, face->centre.y },
                size[] = { stream->size.x, stream->size.y };
  const GlfxRect tile =
      glfx_view_locate_rect (view, (GlfxRect){ .max = { view->width, view->height } });
  gboolean is_cut = FALSE;

  for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES; axis++)
    is_cut |= (tile.min[axis] > 1 && centre[axis] - face->size / 2 < tile.min[axis]) ||
        (tile.max[axis] < size[axis] - 1 && centre[axis] + face->size / 2 > tile.max[axis]);
  return is_cut && face->size < TILE_OVERLAP / 2. * view->step.x;
}

/* Sorts the results of the searches into `seen` and `doubtful`. An upright search is trusted for
 * the sizes of face that its level is meant for, and a faint sighting there starts a track that the
 * next few frames confirm or drop. Any other sighting needs a close-up. */
static void
sort_searches (Work *work)
{
  const GlfxFinderNotes *notes = work->frame->notes;
  const gdouble threshold = work->common.threshold;

  for (guint i = 0; i < notes->searches->len; i++) {
    const GlfxSearch *done = notes->searches->pdata[i];

    for (guint f = 0; done && f < done->found->len; f++) {
      GlfxSighting face = g_array_index (done->found, GlfxSighting, f);
      const gboolean is_believed = !done->sweep.is_turned && face.size >= done->sweep.least_size;
      const gdouble least_doubtful =
          MIN (done->sweep.least_size, TILE_OVERLAP * done->sweep.view.step.x) / 2;

      if (face.confidence < DOUBTFUL_FRACTION * threshold &&
          !(is_believed && face.size <= GLFX_SMALL_FACE))
        continue;
      if (is_believed && is_cut_off (&face, &done->sweep.view, work->common.stream))
        continue;
      if (is_believed && face.confidence >= GLFX_FAINT_FRACTION * threshold)
        g_array_append_val (work->seen, face);
      face.angle = done->sweep.view.angle;
      if (is_believed ? face.confidence < threshold
                      : face.size >= least_doubtful || face.confidence >= threshold)
        g_array_append_val (work->doubtful, face);
    }
  }
  glfx_sightings_merge (work->seen);
}

/* Returns the sightings in `seen` that reach the threshold. That array is sorted by confidence. */
static GArray *
list_sure (const Work *work)
{
  GArray *sure = g_array_copy (work->seen);

  while (sure->len > 0 &&
      g_array_index (sure, GlfxSighting, sure->len - 1).confidence < work->common.threshold)
    g_array_set_size (sure, sure->len - 1);
  return sure;
}

/* Takes a close-up of each track that the searches have not found in this frame. If all upright
 * views were searched, only rotated faces need one. */
static gboolean
follow_tracks (Work *work, gboolean has_searched_all, GError **error)
{
  g_autoptr (GArray) sure = list_sure (work);

  for (guint i = 0; i < work->tracker->tracks->len; i++) {
    const GlfxTrack *track = work->tracker->tracks->pdata[i];
    GlfxCloseUp close_up = work->common;

    close_up.guess = glfx_track_predict (track, work->frame->time);
    close_up.is_near = track->n_missed == 0 && track->sightings->len > 1;
    if (!track->has_ended &&
        (track->n_missed < UPRIGHT_PERIOD ||
            work->frame->time - close_up.guess.time <= GLFX_TRACK_REACH) &&
        !(has_searched_all && glfx_face_is_upright (&close_up.guess, close_up.stream)) &&
        !glfx_sightings_have (sure, close_up.guess.box))
      start_close_up (work, glfx_close_up_follow, close_up);
  }
  return finish_close_ups (work, error);
}

static gboolean
verify_doubtful (Work *work, GError **error)
{
  g_autoptr (GArray) sure = list_sure (work);

  for (guint i = 0; i < work->doubtful->len; i++) {
    GlfxCloseUp close_up = work->common;

    close_up.guess = g_array_index (work->doubtful, GlfxSighting, i);
    if (!glfx_sightings_have (sure, close_up.guess.box))
      start_close_up (work, glfx_close_up_verify, close_up);
  }
  return finish_close_ups (work, error);
}

/* Follows each face that is new, or was missed, back through the earlier frames. An unconfirmed
 * track goes back only through the frames since its tile was last searched. */
static gboolean
go_back (Work *work, GError **error)
{
  g_autoptr (GPtrArray) tracks = g_ptr_array_new ();

  for (guint i = 0; i < work->tracker->tracks->len; i++) {
    GlfxTrack *track = work->tracker->tracks->pdata[i];
    GlfxCloseUp close_up = work->common;

    close_up.guess = *glfx_track_get_last (track);
    close_up.n_frames =
        MIN (track->n_missed_before, track->number ? TURNED_PERIOD : UPRIGHT_PERIOD - 1);
    if (close_up.guess.time == work->frame->time && close_up.n_frames > 0) {
      start_close_up (work, glfx_close_up_go_back, close_up);
      g_ptr_array_add (tracks, track);
    }
  }
  if (!glfx_jobs_finish (&work->frame->jobs, error))
    return FALSE;
  for (guint i = 0; i < tracks->len; i++) {
    const GlfxCloseUp *close_up = work->close_ups->pdata[i];

    for (guint f = 0; f < close_up->found->len; f++) {
      if (!glfx_tracker_add_earlier (
              work->tracker, tracks->pdata[i], &g_array_index (close_up->found, GlfxSighting, f)))
        break;
    }
  }
  return TRUE;
}

static gboolean
track (GlfxFinder *self, const GlfxStream *stream, const GList *link, GlfxTracker *tracker,
    GError **error)
{
  g_autoptr (GArray) seen = glfx_sightings_new (), doubtful = glfx_sightings_new ();
  g_autoptr (GPtrArray) close_ups = g_ptr_array_new_with_free_func (close_up_free);
  Work work = { { stream, link, .threshold = tracker->threshold }, link->data, tracker, seen,
    doubtful, close_ups };
  const GlfxFinderNotes *notes = work.frame->notes;
  /* In a crowd, one search of everything is less work than a close-up of each face. */
  const gboolean is_crowd = tracker->tracks->len * GLFX_CLOSE_UP_AREA >
      2 * MAX (stream->size.x * stream->size.y, MIN_FIRST_SIDE * MIN_FIRST_SIDE);

  if (is_crowd && !glfx_finder_search_all (self, stream, work.frame, error))
    return FALSE;
  sort_searches (&work);
  if (!follow_tracks (&work, is_crowd, error) || !verify_doubtful (&work, error))
    return FALSE;
  for (guint i = 0; i < seen->len; i++) {
    GlfxSighting *face = &g_array_index (seen, GlfxSighting, i);

    face->time = work.frame->time;
    /* A face that is partly off the frame changes its look as it comes in, so it gets no
     * likeness. */
    if (glfx_rect_contains ((GlfxRect){ .max = { stream->size.x, stream->size.y } },
            glfx_rect_grow ((GlfxRect){ { face->centre.x, face->centre.y },
                                { face->centre.x, face->centre.y } },
                face->size / 2, face->size / 2)))
      glfx_sighting_take_likeness (face, work.frame->pixels);
  }
  glfx_tracker_add (tracker, seen, work.frame->pixels, notes->is_cut);
  return go_back (&work, error);
}

static void
glfx_faces_class_init (GlfxFacesClass *klass)
{
  GlfxFinderClass *finder_class = GLFX_FINDER_CLASS (klass);

  GLFX_NEURAL_CLASS (klass)->model = glfx_yunet_model;
  finder_class->label = "face";
  finder_class->plan = plan;
  finder_class->search = search;
  finder_class->track = track;
  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass), "glfx faces",
      "Filter/Analyzer/Video", "Attaches a box around each head, for roi=face", "The glfx project");
  gst_element_class_add_static_metadata (
      GST_ELEMENT_CLASS (klass), "example", "threshold=0.4 ! redact roi=face");
}

static void
glfx_faces_init (GlfxFaces *self)
{
}
