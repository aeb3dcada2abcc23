#include "chain/framing.h"

#include <math.h>

#include "inputs/findings.h"

/* In seconds. Someone who looks away is waited for, and a newcomer must stay a while to count. */
#define MEMORY 1.5
#define LEAST_STAY 0.3
/* A box under this fraction of the largest one's height is someone in the background. */
#define LEAST_HEIGHT 0.45
/* A group is taken in when it fills at most this fraction of the crop, and kept while it fits. */
#define GROUP_FILL 0.85
/* The middle of a head belongs this fraction of the crop above the crop's middle. */
#define HEADROOM 0.1
/* The crop stands still until the subject has strayed by this fraction of it, or by half of the way
 * to its edge if that is less. */
#define DEAD_ZONE 0.12
/* Hair reaches past a detector's box, so the crop holds this fraction more on each side. */
#define MARGIN 0.08
/* The crop moves on a critically damped spring of this frequency, in radians a second. */
#define STIFFNESS 5
/* The spring lags by 2 / STIFFNESS seconds, so it aims this fraction beyond the look-ahead. A
 * longer look-ahead would leave behind a subject who has yet to start moving. */
#define OVERSHOOT (2. / STIFFNESS / GLFX_BOX_AHEAD_SECONDS - 1)
/* The spring pulls from at most this many crops away, so that a long pan is no whip. */
#define MAX_PULL 1.5
/* In seconds. A subject that stays in the dead zone for so long has stopped. */
#define SETTLING 0.4
/* A fraction of the crop that is too little to see. */
#define NEAR_ENOUGH 0.0005

static gdouble
get_distance (GlfxRect a, GlfxRect b)
{
  return hypot (glfx_rect_get_centre (a, GLFX_X) - glfx_rect_get_centre (b, GLFX_X),
      glfx_rect_get_centre (a, GLFX_Y) - glfx_rect_get_centre (b, GLFX_Y));
}

/* A track's id may change, so a box belongs to the nearest subject that it overlaps, or else to a
 * new one. Returns NULL if there are too many subjects. */
static GlfxSubject *
find_subject (GlfxFraming *self, GlfxRect box)
{
  GlfxSubject *best = NULL;

  for (GlfxSubject *subject = self->subjects; subject < self->subjects + self->n_subjects;
       subject++) {
    if (subject->last_seen != self->time &&
        !glfx_rect_is_empty (glfx_rect_intersect (subject->box, box)) &&
        (!best || get_distance (subject->box, box) < get_distance (best->box, box)))
      best = subject;
  }
  if (!best && self->n_subjects < GLFX_MAX_SUBJECTS) {
    best = &self->subjects[self->n_subjects++];
    *best = (GlfxSubject){ .first_seen = self->time };
  }
  return best;
}

static void
note_boxes (
    GlfxFraming *self, const GlfxFrameContext *frame, const GlfxStage *stage, const gchar *labels)
{
  g_autoptr (GArray) boxes = glfx_boxes_read (frame->buffer);
  const GlfxRect unit = { .max = { 1, 1 } };

  for (guint i = 0; i < boxes->len; i++) {
    const GlfxLabelledBox *found = &g_array_index (boxes, GlfxLabelledBox, i);
    const GlfxRect box = glfx_rect_map (glfx_stage_map (stage, found->rect), stage->frame, unit);
    GlfxSubject *subject = !found->is_held && glfx_roi_matches (labels, found->label)
        ? find_subject (self, box)
        : NULL;

    if (subject) {
      subject->box = box;
      subject->ahead = glfx_rect_map (glfx_stage_map (stage, found->ahead), stage->frame, unit);
      subject->last_seen = self->time;
    }
  }
  for (guint i = self->n_subjects; i-- > 0;) {
    if (fabs (self->time - self->subjects[i].last_seen) > MEMORY)
      self->subjects[i] = self->subjects[--self->n_subjects];
  }
}

/* The largest of those that the crop is on already, or else of all. */
static GlfxSubject *
find_lead (GlfxFraming *self)
{
  GlfxSubject *lead = NULL;

  for (GlfxSubject *subject = self->subjects; subject < self->subjects + self->n_subjects;
       subject++) {
    if (!lead || subject->is_chosen > lead->is_chosen ||
        (subject->is_chosen == lead->is_chosen &&
            glfx_rect_get_size (subject->box, GLFX_Y) > glfx_rect_get_size (lead->box, GLFX_Y)))
      lead = subject;
  }
  return lead;
}

/* Takes one subject, and each other that fits into the crop beside it. Returns all of them as one.
 */
static GlfxSubject
choose_subjects (GlfxFraming *self, const gdouble size[GLFX_N_AXES], gboolean is_cut)
{
  const GlfxSubject *lead = find_lead (self);

  if (!lead)
    return (GlfxSubject){ 0 };

  GlfxSubject group = *lead;
  for (GlfxSubject *subject = self->subjects; subject < self->subjects + self->n_subjects;
       subject++) {
    const GlfxRect both = glfx_rect_unite (group.box, subject->box);
    const gdouble fill = subject->is_chosen ? 1 : GROUP_FILL;
    const gboolean counts = subject->is_chosen ||
        ((is_cut || fabs (subject->last_seen - subject->first_seen) >= LEAST_STAY) &&
            glfx_rect_get_size (subject->box, GLFX_Y) >=
                LEAST_HEIGHT * glfx_rect_get_size (lead->box, GLFX_Y));
    gboolean fits = TRUE;

    for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES; axis++)
      fits &= size[axis] >= 1 || glfx_rect_get_size (both, axis) <= fill * size[axis];
    subject->is_chosen = subject == lead || (counts && fits);
    if (subject->is_chosen) {
      group.box = both;
      group.ahead = glfx_rect_unite (group.ahead, subject->ahead);
    }
  }
  return group;
}

/* The nearest place to @place at which a crop of @size holds @box, or the middle of a larger box.
 */
static gdouble
hold_in (gdouble place, gdouble size, GlfxRect box, GlfxAxis axis)
{
  const gdouble slack = MAX (size - (1 + 2 * MARGIN) * glfx_rect_get_size (box, axis), 0) / 2;

  return CLAMP (
      place, glfx_rect_get_centre (box, axis) - slack, glfx_rect_get_centre (box, axis) + slack);
}

static gdouble
keep_on_picture (gdouble place, gdouble size)
{
  return CLAMP (place, MIN (size, 1) / 2, 1 - MIN (size, 1) / 2);
}

/* Follows a @goal that has left the dead zone, by heading for the place @beyond it. */
static void
aim (GlfxPan *pan, gdouble goal, gdouble beyond, gdouble dead_zone, gdouble time)
{
  /* With this for a target, the spring comes to rest without turning back. */
  const gdouble rest = pan->place + pan->speed / STIFFNESS;

  if (fabs (goal - (pan->is_following ? pan->anchor : pan->target)) > dead_zone) {
    pan->is_following = TRUE;
    pan->anchor = goal;
    pan->anchored = time;
  }
  if (!pan->is_following)
    return;
  pan->is_following = fabs (time - pan->anchored) < SETTLING || fabs (goal - rest) > dead_zone / 3;
  pan->target = pan->is_following ? beyond : rest;
}

/* The exact solution of x'' = -2 k x' - k^2 x, so that the frame rate makes no difference. */
static void
ease (GlfxPan *pan, gdouble size, gdouble seconds)
{
  const gdouble offset = CLAMP (pan->place - pan->target, -MAX_PULL * size, MAX_PULL * size);
  const gdouble drift = pan->speed + STIFFNESS * offset;
  const gdouble decay = exp (-STIFFNESS * seconds);

  pan->place += (offset + drift * seconds) * decay - offset;
  pan->speed = (pan->speed - STIFFNESS * drift * seconds) * decay;
  if (!pan->is_following && fabs (pan->place - pan->target) < NEAR_ENOUGH * size)
    *pan = (GlfxPan){ pan->place, 0, pan->place };
}

/* Pushes the crop so that those who are wholly in it stay in it, however fast they move. For anyone
 * else it waits for the spring, so that it does not jump. */
static void
hold_subjects_in (GlfxFraming *self, const gdouble size[GLFX_N_AXES])
{
  for (GlfxSubject *subject = self->subjects; subject < self->subjects + self->n_subjects;
       subject++) {
    gboolean is_in = subject->is_chosen;

    for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES && subject->is_chosen; axis++) {
      GlfxPan *pan = &self->pans[axis];
      const gdouble needed =
          keep_on_picture (hold_in (pan->place, size[axis], subject->box, axis), size[axis]);

      if (subject->is_held_in && glfx_rect_get_size (subject->box, axis) < size[axis])
        pan->place = needed;
      is_in &= pan->place == needed || glfx_rect_get_size (subject->box, axis) >= size[axis];
    }
    subject->is_held_in = is_in;
  }
}

void
glfx_framing_update (GlfxFraming *self, const GlfxFrameContext *frame, const GlfxStage *stage,
    const gchar *labels, const gdouble size[GLFX_N_AXES], gdouble centre[GLFX_N_AXES])
{
  const gboolean is_first = !self->has_begun || self->epoch != frame->epoch;
  const gboolean is_cut = is_first || glfx_buffer_is_cut (frame->buffer);
  const gdouble seconds = fabs (frame->time - self->time);

  self->n_subjects *= !is_cut;
  self->has_begun = TRUE;
  self->epoch = frame->epoch;
  self->time = frame->time;
  if (is_cut || seconds > 0)
    note_boxes (self, frame, stage, labels);

  const GlfxSubject group = choose_subjects (self, size, is_cut);
  const GlfxRect box = is_cut ? group.box : group.ahead;
  for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES; axis++) {
    GlfxPan *pan = &self->pans[axis];
    const gdouble room = (size[axis] - glfx_rect_get_size (box, axis)) / 2;
    const gdouble dead_zone = CLAMP (room / 2, DEAD_ZONE / 3 * size[axis], DEAD_ZONE * size[axis]);
    const gdouble headroom = axis == GLFX_Y ? CLAMP (room / 2, 0, HEADROOM * size[axis]) : 0;
    const gdouble goal = keep_on_picture (
        self->n_subjects > 0 ? glfx_rect_get_centre (box, axis) + headroom : centre[axis],
        size[axis]);
    const gdouble lead =
        OVERSHOOT * (glfx_rect_get_centre (box, axis) - glfx_rect_get_centre (group.box, axis));

    /* A flash looks like a cut too, and is no reason to jump. */
    if (is_first || (is_cut && fabs (goal - pan->place) > dead_zone))
      *pan = (GlfxPan){ goal, 0, goal };
    else if (self->n_subjects > 0)
      aim (pan, goal, keep_on_picture (goal + lead, size[axis]), dead_zone, self->time);
    else
      *pan = (GlfxPan){ pan->place, pan->speed, goal };
    ease (pan, size[axis], seconds);
    pan->place = keep_on_picture (pan->place, size[axis]);
  }
  hold_subjects_in (self, size);
  for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES; axis++)
    centre[axis] = self->pans[axis].place;
}
