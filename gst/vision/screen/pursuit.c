#include "vision/screen/pursuit.h"

#include <math.h>

#include "vision/tracker.h"

enum {
  /* A camera's templates are reduced to about this many cells. */
  N_CELLS = 1600,
  /* The cells by which matching may correct the flow. */
  SLACK = 4,
};

/* Thresholds of correlation. The thing is recognised if it reaches SAME with its first look, or
 * SOMEWHAT with that and STILL_SAME with its recent look. Once lost, it must reach FOUND, and beat
 * every other place by LEAD. */
#define SAME 0.7
#define SOMEWHAT 0.45
#define STILL_SAME 0.85
#define FOUND 0.88
#define LEAD 0.1
/* A thing that is no longer recognised is still tracked while it reaches FAINT with its first look
 * and STILL_ALIKE with its recent one. */
#define FAINT 0.3
#define STILL_ALIKE 0.6
/* A thing that reappears elsewhere after more than this many seconds may be a look-alike. */
#define MAX_ABSENCE 3
/* People leave a rim of background in a box, so only this fraction of each side is compared. */
#define CORE 0.8
/* The seconds after which a recent look is taken anew. */
#define LEARNING_TIME 0.25
/* The box grows on each side by this fraction of its size, or twice that while in doubt. */
#define MARGIN 0.1
#define MIN_SCALE 0.125
#define MAX_SCALE 8

void
glfx_pursuit_init (GlfxPursuit *self, GlfxGrey look, gboolean by_edges)
{
  const gint width = look.width, height = look.height;

  look = glfx_grey_crop (look,
      glfx_area_grow (glfx_grey_get_area (look), -(gint) (width * (1 - CORE) / 2),
          -(gint) (height * (1 - CORE) / 2)));

  const gdouble cell = by_edges ? 1
                                : CLAMP (sqrt ((gdouble) look.width * look.height / N_CELLS), 1,
                                      MAX (MIN (look.width, look.height) / 8., 1));

  *self = (GlfxPursuit){ .pose.scale = 1,
    .width = width,
    .height = height,
    .by_edges = by_edges,
    .first = glfx_grey_new (round (look.width / cell), round (look.height / cell)),
    .cell = cell,
    .last_sure = -INFINITY,
    .last_tracked = -INFINITY };
  glfx_grey_resize (look, self->first);
  self->recent = glfx_grey_copy (self->first);
}

void
glfx_pursuit_clear (GlfxPursuit *self)
{
  glfx_grey_clear (&self->first);
  glfx_grey_clear (&self->recent);
}

static void
note_sure (GlfxPursuit *self, gdouble time)
{
  const gdouble distance =
      hypot (self->pose.centre.x - self->last_place.x, self->pose.centre.y - self->last_place.y);

  self->may_be_other |= !self->by_edges && isfinite (self->last_sure) &&
      time - self->last_sure > MAX_ABSENCE &&
      distance > self->pose.scale * MIN (self->width, self->height) / 2;
  self->is_sure = TRUE;
  self->last_sure = self->last_tracked = time;
  self->last_place = self->pose.centre;
}

void
glfx_pursuit_place (GlfxPursuit *self, gint x, gint y, gdouble time)
{
  self->pose = (GlfxPose){ { x + self->width / 2., y + self->height / 2. }, 1 };
  note_sure (self, time);
}

void
glfx_pursuit_lose (GlfxPursuit *self)
{
  self->is_sure = self->may_be_other = FALSE;
  self->last_sure = self->last_tracked = -INFINITY;
}

/* Fills @look with what lies at @pose, from the level of the pyramid that does not alias. */
static void
take_look (const GlfxPursuit *self, GlfxPixels *frame, GlfxPose pose, GlfxGrey look)
{
  const gdouble step = pose.scale * self->cell;
  const gint level = MAX (floor (log2 (1.2 * step)), 0);
  const gdouble shrink = exp2 (-level);

  glfx_grey_extract (glfx_pixels_get_luma (frame, level),
      (GlfxPose){ { pose.centre.x * shrink, pose.centre.y * shrink }, step * shrink, pose.angle },
      look);
}

/* Shifts @pose to where @look fits best nearby, and returns how well. */
static gdouble
match_near (const GlfxPursuit *self, GlfxPixels *frame, GlfxGrey look, GlfxPose *pose)
{
  g_auto (GlfxGrey) seen = glfx_grey_new (look.width + 2 * SLACK, look.height + 2 * SLACK);
  const gdouble step = pose->scale * self->cell, c = step * cos (pose->angle),
                s = step * sin (pose->angle);
  GlfxPeak peak;

  take_look (self, frame, *pose, seen);
  if (glfx_grey_match (seen, look, self->by_edges ? GLFX_EDGES : GLFX_BRIGHTNESS, &peak, 1) == 0)
    return 0;
  pose->centre.x += c * (peak.x - SLACK) - s * (peak.y - SLACK);
  pose->centre.y += s * (peak.x - SLACK) + c * (peak.y - SLACK);
  return peak.score;
}

/* As match_near() with the first look, but also tries small changes of scale and angle. */
static gdouble
align (const GlfxPursuit *self, GlfxPixels *frame, GlfxPose *pose)
{
  static const gdouble changes[][2] = { { 1, 0 }, { 0.96, 0 }, { 1.04, 0 }, { 1, -0.04 },
    { 1, 0.04 } };
  const GlfxPose start = *pose;
  gdouble best = 0;

  for (gsize i = 0; i < G_N_ELEMENTS (changes); i++) {
    GlfxPose tried = { start.centre, CLAMP (start.scale * changes[i][0], MIN_SCALE, MAX_SCALE),
      start.angle + changes[i][1] };
    const gdouble score = match_near (self, frame, self->first, &tried);

    if (score > best) {
      best = score;
      *pose = tried;
    }
  }
  return best;
}

static GlfxArea
get_bounds (const GlfxPursuit *self, gdouble margin, gdouble more)
{
  const gdouble c = fabs (cos (self->pose.angle)), s = fabs (sin (self->pose.angle)),
                half = self->pose.scale * (0.5 + margin);
  const gdouble across = half * (c * self->width + s * self->height) + more,
                down = half * (s * self->width + c * self->height) + more;

  return (GlfxArea){ floor (self->pose.centre.x - across), floor (self->pose.centre.y - down),
    ceil (2 * across) + 1, ceil (2 * down) + 1 };
}

/* Corrects the pose and sets `is_sure`. Returns whether the thing is at least still tracked. */
static gboolean
recognise (GlfxPursuit *self, GlfxPixels *frame)
{
  GlfxPose aligned = self->pose, kept = self->pose;
  const gdouble likeness = align (self, frame, &aligned);
  const gdouble continuity = self->by_edges ? 0 : match_near (self, frame, self->recent, &kept);

  self->is_sure = likeness >= (self->is_sure ? SAME : FOUND) ||
      (self->is_sure && likeness >= SOMEWHAT && continuity >= STILL_SAME);
  self->pose = likeness >= SAME ? aligned : continuity >= STILL_ALIKE ? kept : self->pose;
  return self->is_sure || (likeness >= FAINT && continuity >= STILL_ALIKE);
}

/* Searches the whole frame at one scale. Every other call uses the last known scale, and those
 * between try ever larger and smaller ones. */
static gboolean
search (GlfxPursuit *self, GlfxPixels *frame)
{
  static const gdouble steps[] = { 0, 1, 0, -1, 0, 2, 0, -2, 0, 3, 0, -3, 0, 4, 0, -4 };
  const gdouble step = steps[self->n_searches++ % G_N_ELEMENTS (steps)];
  const gdouble scale = CLAMP (self->pose.scale * pow (1.2, step), MIN_SCALE, MAX_SCALE);
  const gint level = MAX (floor (log2 (scale *
                              MIN (sqrt ((gdouble) self->width * self->height) / 12,
                                  MIN (self->width, self->height) / 5.))),
      0);
  const gdouble cell = exp2 (level), ratio = scale * self->cell / cell;
  g_auto (GlfxGrey) small = glfx_grey_new (
      MAX (round (self->first.width * ratio), 1), MAX (round (self->first.height * ratio), 1));
  GlfxPeak peaks[6];
  GlfxPose best = self->pose;
  gdouble scores[2] = { 0 };

  glfx_grey_resize (self->first, small);
  for (guint i = glfx_grey_match (glfx_pixels_get_luma (frame, level), small, GLFX_BRIGHTNESS,
           peaks, G_N_ELEMENTS (peaks));
       i-- > 0;) {
    GlfxPose pose = {
      { (peaks[i].x + small.width / 2.) * cell, (peaks[i].y + small.height / 2.) * cell }, scale
    };
    gdouble score = peaks[i].score >= SOMEWHAT ? align (self, frame, &pose) : 0;

    for (gint n = 0; n < 2 && score >= SAME; n++)
      score = align (self, frame, &pose);
    /* Two peaks may lead to one place, which is no rival to itself. */
    if (hypot (pose.centre.x - best.centre.x, pose.centre.y - best.centre.y) >
        scale * MIN (self->width, self->height) / 2)
      scores[1] = MAX (scores[1], MIN (score, scores[0]));
    if (score > scores[0]) {
      scores[0] = score;
      best = pose;
    }
  }
  if (scores[0] < FOUND || scores[0] < scores[1] + LEAD)
    return FALSE;
  self->pose = best;
  return TRUE;
}

void
glfx_pursuit_step (
    GlfxPursuit *self, GlfxPixels *before, GlfxPixels *after, gdouble time, gdouble seconds)
{
  const GlfxPose last = self->pose;
  const gboolean is_held = time - self->last_tracked <= GLFX_TRACK_REACH + seconds;
  gboolean is_tracked = time - self->last_tracked <= 1.5 * seconds;

  if (before != after) {
    if (is_held && before)
      glfx_grey_flow (glfx_pixels_get_luma (before, 0), glfx_pixels_get_luma (after, 0),
          get_bounds (self, 0, 0), &self->pose);
    self->pose.scale = CLAMP (self->pose.scale, MIN_SCALE, MAX_SCALE);
    if (is_tracked)
      self->speed = MAX (0.75 * self->speed,
          hypot (self->pose.centre.x - last.centre.x, self->pose.centre.y - last.centre.y) /
              seconds);
    is_tracked = is_held && recognise (self, after);
    self->is_sure =
        (is_tracked && self->is_sure) || (!is_tracked && !self->by_edges && search (self, after));
  }
  if (self->is_sure)
    note_sure (self, time);
  if (!is_tracked && !self->is_sure)
    return;
  self->last_tracked = time;
  if (time - self->last_learnt >= LEARNING_TIME) {
    self->last_learnt = time;
    take_look (self, after, self->pose, self->recent);
  }
}

GlfxArea
glfx_pursuit_get_area (const GlfxPursuit *self, gdouble time)
{
  const gdouble unseen = time - self->last_tracked;
  const gdouble size = self->pose.scale * MAX (self->width, self->height);

  return unseen <= GLFX_TRACK_REACH
      ? get_bounds (self, self->is_sure ? MARGIN : 2 * MARGIN, MIN (self->speed * unseen / 2, size))
      : (GlfxArea){ 0 };
}
