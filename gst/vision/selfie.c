#include "vision/selfie.h"

#include <math.h>

#include "vision/yunet.h"

/* The network sees faint people in an empty room. A real one has this fraction of sure pixels. */
#define SURE 0.95F
#define LEAST_SURE_FRACTION 0.003
/* A dark picture is brightened until this fraction of its values is under the white level. */
#define LEVEL_FRACTION 0.98
#define LEVEL_WHITE 0.8F
#define MAX_GAIN 12
/* A new crop has the first margin about the people, and is kept while it has the second. Both are
 * fractions of their longer side. */
#define NEW_MARGIN 0.22
#define LEAST_MARGIN 0.06
/* A crop is also replaced once it has this many times the area that it needs. */
#define MAX_WASTE 1.8
/* A crop of more than this fraction of the frame gains too little. */
#define MAX_CROP 0.6
/* Faces are looked for in a picture of about this longer side. Those under the given fraction of
 * the largest are taken for passers-by and posters. */
#define FACE_VIEW_SIDE 512
#define FACE_CONFIDENCE 0.75
#define LEAST_FACE 0.6

enum {
  SIDE = GLFX_SELFIE_SIDE,
  AREA = SIDE * SIDE,
  MAX_RUNS = 3,
};

static GlfxRect
get_frame (const GlfxSelfie *self)
{
  return (GlfxRect){ .max = { self->stream->size.x, self->stream->size.y } };
}

/* Guesses the head and chest from each face. The mask later shows how far the body goes on. */
static gboolean
seek_faces (GlfxSelfie *self, GError **error)
{
  const GlfxStream *stream = self->stream;
  const GlfxPoint size = glfx_view_of_whole (stream->size, stream->up, 1, 1).step;
  const gdouble unit = MAX (size.x, size.y) / FACE_VIEW_SIDE * GLFX_YUNET_ALIGNMENT;
  const GlfxView view = glfx_view_of_whole (stream->size, stream->up,
      GLFX_YUNET_ALIGNMENT * MAX (lround (size.x / unit), 1),
      GLFX_YUNET_ALIGNMENT * MAX (lround (size.y / unit), 1));
  g_autoptr (GArray) faces =
      glfx_yunet_search (self->face_network, self->pixels, &view, FACE_CONFIDENCE, error);
  gdouble largest = 0;

  self->seeks_faces = TRUE;
  self->hint.faces = (GlfxRect){ 0 };
  for (guint i = 0; faces && i < faces->len; i++)
    largest = MAX (largest, g_array_index (faces, GlfxSighting, i).size);
  for (guint i = 0; faces && i < faces->len; i++) {
    const GlfxSighting *face = &g_array_index (faces, GlfxSighting, i);
    const GlfxView in_faces = { face->centre, stream->up, { face->size, face->size } };

    if (face->size >= LEAST_FACE * largest)
      self->hint.faces = glfx_rect_unite (self->hint.faces,
          glfx_view_locate_rect (&in_faces, (GlfxRect){ { -1.2, -1 }, { 1.2, 3 } }));
  }
  return faces != NULL;
}

static void
level (gfloat *input)
{
  guint counts[G_MAXUINT8 + 1] = { 0 }, white = 0;

  for (guint i = 0; i < 3 * AREA; i += 3)
    counts[(guint8) (G_MAXUINT8 * input[i])]++;
  for (guint below = *counts; below < LEVEL_FRACTION * AREA; below += counts[white])
    white++;

  const gfloat gain = MIN (LEVEL_WHITE * G_MAXUINT8 / (white + 1), MAX_GAIN);
  for (guint i = 0; gain > 1 && i < 3 * AREA; i++)
    input[i] = MIN (gain * input[i], 1);
}

/* Returns the bounds of the people in @people, which are empty if there are none. */
static gboolean
run (GlfxSelfie *self, GlfxRect *people, GError **error)
{
  const GlfxRect crop = glfx_rect_is_empty (self->hint.crop) ? get_frame (self) : self->hint.crop;
  const GlfxPoint size = { glfx_rect_get_size (crop, GLFX_X), glfx_rect_get_size (crop, GLFX_Y) };
  GlfxRect cells = { 0 };
  guint n_sure = 0;

  self->view = glfx_view_of_whole (size, self->stream->up, SIDE, SIDE);
  self->view.centre = (GlfxPoint){ crop.min[GLFX_X] + size.x / 2, crop.min[GLFX_Y] + size.y / 2 };
  g_free (self->input);
  self->input = glfx_pixels_sample (self->pixels, &self->view, GLFX_RGB, 1);
  level (self->input);
  if (!glfx_network_run (self->stream->network, self->input, SIDE, SIDE,
          &(GlfxTensor){ NULL, AREA, self->mask }, 1, error))
    return FALSE;

  for (guint i = 0; i < AREA; i++)
    n_sure += self->mask[i] > SURE;

  const gfloat presence = MIN (n_sure / (LEAST_SURE_FRACTION * AREA), 1);
  for (gint y = 0; y < SIDE; y++) {
    for (gint x = 0; x < SIDE; x++) {
      gfloat *value = &self->mask[y * SIDE + x];

      *value = *value > 0 ? MIN (*value, 1) * presence : 0;
      if (*value > 0.5F)
        cells = glfx_rect_unite (cells, (GlfxRect){ { x, y }, { x + 1, y + 1 } });
    }
  }
  *people =
      glfx_rect_is_empty (cells) ? (GlfxRect){ 0 } : glfx_view_locate_rect (&self->view, cells);
  return TRUE;
}

static GlfxRect
add_margin (const GlfxSelfie *self, GlfxRect rect, gdouble fraction)
{
  const gdouble width = glfx_rect_get_size (rect, GLFX_X),
                height = glfx_rect_get_size (rect, GLFX_Y);
  const gdouble margin = fraction * MAX (width, height);

  return glfx_rect_intersect (glfx_rect_grow (rect, margin, margin), get_frame (self));
}

/* Returns whether the crop has had to change. */
static gboolean
choose_crop (GlfxSelfie *self, GlfxRect people)
{
  const GlfxRect needed = glfx_rect_unite (people, self->hint.faces), old = self->hint.crop;
  const GlfxRect wanted = add_margin (self, needed, NEW_MARGIN);
  const gboolean is_whole = glfx_rect_is_empty (old);

  if (glfx_rect_is_empty (needed)) {
    self->hint.crop = (GlfxRect){ 0 };
    return !is_whole;
  }
  if ((is_whole || glfx_rect_contains (old, add_margin (self, needed, LEAST_MARGIN))) &&
      glfx_rect_get_area (is_whole ? get_frame (self) : old) <
          MAX_WASTE * glfx_rect_get_area (wanted))
    return FALSE;
  self->hint.crop = glfx_rect_get_area (wanted) > MAX_CROP * glfx_rect_get_area (get_frame (self))
      ? (GlfxRect){ 0 }
      : wanted;
  return TRUE;
}

gboolean
glfx_selfie_segment (gpointer data, GError **error)
{
  GlfxSelfie *self = data;
  GlfxRect people;

  self->mask = g_new (gfloat, AREA);
  if (!run (self, &people, error) ||
      ((self->seeks_faces || (self->hint.has_people && glfx_rect_is_empty (people))) &&
          !seek_faces (self, error)))
    return FALSE;
  for (guint n_runs = 1; n_runs < MAX_RUNS && choose_crop (self, people); n_runs++) {
    if (!run (self, &people, error))
      return FALSE;
  }
  self->hint.has_people = !glfx_rect_is_empty (people);
  return TRUE;
}
