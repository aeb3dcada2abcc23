#include "vision/closeup.h"

#include <math.h>

#include "vision/finder.h"
#include "vision/yunet.h"

#define DEGREES (G_PI / 180)
#define MAX_UPRIGHT (35 * DEGREES)
/* A search underestimates how far a face is rotated from its view, so verifying also tries this
 * angle to either side. The best trial must reach the confidence LEAST_TRIAL. */
#define TRIAL_TURN (30 * DEGREES)
#define LEAST_TRIAL 0.4
/* Hands and folds of cloth look like faces at some angle or other, so a rotated face needs more
 * confidence. discount() takes off the first floor when it is found, and the second while it is
 * followed. */
#define TURNED_FLOOR 0.58
#define FOLLOWED_FLOOR 0.4
/* A small upright face that reaches this confidence in one crop needs no further check. */
#define SMALL_FLOOR 0.7
/* A face that is missed in this many frames in a row is not followed further back. */
#define MAX_MISSED 2

/* The sides of the crops, and the sizes at which they show a face, in the crop's pixels. A real
 * face is detected at both the small and the large size, which most false ones are not. */
enum {
  NEAR_SIDE = 96,
  WIDE_SIDE = 128,
  USUAL_FACE = GLFX_SMALL_FACE,
  SMALL_FACE = 26,
  LARGE_FACE = 60,
};

gboolean
glfx_face_is_upright (const GlfxSighting *face, const GlfxStream *stream)
{
  return cos (face->angle - stream->up) >= cos (MAX_UPRIGHT);
}

/* Maps confidences from @floor to 1 onto 0 to 1. */
static gdouble
discount (gdouble confidence, gdouble floor)
{
  return MAX (confidence - floor, 0) / (1 - floor);
}

static gdouble
get_distance (const GlfxSighting *a, const GlfxSighting *b)
{
  return hypot (a->centre.x - b->centre.x, a->centre.y - b->centre.y);
}

/* Searches a square of @side pixels around @guess, which is turned upright and scaled to @face_side
 * pixels. */
static GArray *
crop (const GlfxCloseUp *job, const GlfxFrame *frame, const GlfxSighting *guess, gint side,
    gint face_side, GError **error)
{
  const gdouble step = guess->size / face_side;
  const GlfxView view = { guess->centre, guess->angle, { step, step }, side, side };

  return glfx_yunet_search (job->stream->network, frame->pixels, &view,
      MIN (job->threshold * GLFX_FAINT_FRACTION, LEAST_TRIAL), error);
}

/* Searches a crop around @face, and replaces that by the nearest face that is within a factor of 2
 * of its size. If there is none, its confidence becomes 0. */
static gboolean
look (const GlfxCloseUp *job, const GlfxFrame *frame, GlfxSighting *face, gint side, gint face_side,
    GError **error)
{
  const GlfxSighting guess = *face;
  g_autoptr (GArray) faces = crop (job, frame, &guess, side, face_side, error);
  gdouble least = guess.size * side / face_side / 2;

  face->confidence = 0;
  for (guint i = 0; faces && i < faces->len; i++) {
    const GlfxSighting *other = &g_array_index (faces, GlfxSighting, i);

    if (get_distance (other, &guess) < least && fabs (log2 (other->size / guess.size)) < 1) {
      least = get_distance (other, &guess);
      *face = *other;
    }
  }
  face->time = frame->time;
  return faces != NULL;
}

/* As look(), but lowers the confidence of the kinds of face that are often false, so that it can be
 * compared with the threshold. */
static gboolean
follow (const GlfxCloseUp *job, const GlfxFrame *frame, GlfxSighting *face, gboolean is_near,
    GError **error)
{
  const gboolean is_upright = glfx_face_is_upright (face, job->stream);

  face->angle = is_upright ? job->stream->up : face->angle;
  if (!look (job, frame, face, is_near ? NEAR_SIDE : WIDE_SIDE, USUAL_FACE, error))
    return FALSE;
  if (!is_upright)
    face->confidence = discount (face->confidence, FOLLOWED_FLOOR);
  /* Large hands and prints look most like faces at the size of a close-up. */
  else if (face->size > USUAL_FACE)
    face->confidence *= face->confidence;
  return TRUE;
}

static gboolean
keep (const GlfxCloseUp *job, const GlfxSighting *face, gdouble fraction_of_threshold)
{
  const gboolean counts = face->confidence >= fraction_of_threshold * job->threshold;

  if (counts)
    g_array_append_vals (job->found, face, 1);
  return counts;
}

gboolean
glfx_close_up_follow (gpointer data, GError **error)
{
  const GlfxCloseUp *job = data;
  GlfxSighting face = job->guess;

  if (!follow (job, job->link->data, &face, job->is_near, error))
    return FALSE;

  /* The face may have changed its course and left the narrow crop, so try the wide one. */
  if (!keep (job, &face, GLFX_FAINT_FRACTION) && job->is_near) {
    face = job->guess;
    if (!follow (job, job->link->data, &face, FALSE, error))
      return FALSE;
    keep (job, &face, GLFX_FAINT_FRACTION);
  }
  return TRUE;
}

gboolean
glfx_close_up_verify (gpointer data, GError **error)
{
  const GlfxCloseUp *job = data;
  const GlfxFrame *frame = job->link->data;
  GlfxSighting best = { .confidence = 0 };
  const gboolean is_small =
      job->guess.size <= GLFX_SMALL_FACE && glfx_face_is_upright (&job->guess, job->stream);

  for (gint turn = is_small ? 0 : -1; turn <= !is_small; turn++) {
    GlfxSighting trial = job->guess;

    trial.angle += turn * TRIAL_TURN;
    if (!look (job, frame, &trial, NEAR_SIDE, USUAL_FACE, error))
      return FALSE;
    if (trial.confidence > best.confidence && get_distance (&trial, &job->guess) < 0.6 * trial.size)
      best = trial;
  }
  if (best.confidence < LEAST_TRIAL)
    return TRUE;

  if (is_small && best.confidence >= SMALL_FLOOR) {
    keep (job, &best, 1);
    return TRUE;
  }

  GlfxSighting large = best;
  if (!look (job, frame, &large, NEAR_SIDE, LARGE_FACE, error))
    return FALSE;

  GlfxSighting small = large;
  if (!look (job, frame, &small, NEAR_SIDE, SMALL_FACE, error))
    return FALSE;
  large.confidence = discount ((2 * large.confidence + small.confidence) / 3, TURNED_FLOOR);
  keep (job, &large, 1);
  return TRUE;
}

gboolean
glfx_close_up_go_back (gpointer data, GError **error)
{
  const GlfxCloseUp *job = data;
  GlfxSighting last = job->guess;
  GlfxPoint speed = { 0, 0 };
  const GList *link = job->link;

  for (guint n_gone = 0, n_missed = 0;
       n_gone < job->n_frames && n_missed < MAX_MISSED && link->prev; n_gone++, link = link->prev) {
    const GlfxFinderNotes *later = ((const GlfxFrame *) link->data)->notes;
    const GlfxFrame *frame = link->prev->data;
    const gdouble seconds = frame->time - last.time;
    GlfxSighting face = last;

    if (later->is_cut)
      break;
    face.centre =
        (GlfxPoint){ last.centre.x + speed.x * seconds, last.centre.y + speed.y * seconds };
    if (!follow (job, frame, &face, FALSE, error))
      return FALSE;
    n_missed = keep (job, &face, GLFX_FAINT_FRACTION) ? 0 : n_missed + 1;
    if (n_missed == 0) {
      speed = (GlfxPoint){ (face.centre.x - last.centre.x) / seconds,
        (face.centre.y - last.centre.y) / seconds };
      last = face;
    }
  }
  return TRUE;
}
