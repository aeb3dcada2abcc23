#include "vision/sighting.h"

#include <math.h>

/* Two boxes whose glfx_rect_overlap() is more than this may show the same thing. */
#define SAME_THING 0.7
/* The likeness shows this fraction of the network's box, which leaves out the background. */
#define LIKENESS_PART 0.7
/* The mean difference of two likenesses, in codes, that one face seldom has from frame to frame. */
#define MAX_DIFFERENCE 13
/* How far two likenesses are shifted against each other to compare them, in their own pixels. */
#define MAX_SHIFT 4

GArray *
glfx_sightings_new (void)
{
  return g_array_new (FALSE, FALSE, sizeof (GlfxSighting));
}

gdouble
glfx_rect_overlap (GlfxRect a, GlfxRect b)
{
  return glfx_rect_get_area (glfx_rect_intersect (a, b)) /
      MAX (MIN (glfx_rect_get_area (a), glfx_rect_get_area (b)), 1);
}

/* A box of quite another size is another thing, or only a part of this one. */
gboolean
glfx_rect_is_same_thing (GlfxRect surer, GlfxRect other)
{
  return surer.min[GLFX_X] < other.max[GLFX_X] && other.min[GLFX_X] < surer.max[GLFX_X] &&
      glfx_rect_overlap (surer, other) > SAME_THING &&
      glfx_rect_get_area (other) <= 3 * glfx_rect_get_area (surer) &&
      glfx_rect_get_area (surer) <= 9 * glfx_rect_get_area (other);
}

static gboolean
is_among (const GlfxSighting *sightings, guint count, GlfxRect box)
{
  for (guint i = 0; i < count; i++) {
    if (glfx_rect_is_same_thing (sightings[i].box, box))
      return TRUE;
  }
  return FALSE;
}

gboolean
glfx_sightings_have (const GArray *sightings, GlfxRect box)
{
  return is_among ((gconstpointer) sightings->data, sightings->len, box);
}

static gint
compare_sightings (gconstpointer a, gconstpointer b)
{
  const GlfxSighting *first = a, *second = b;

  return (first->confidence < second->confidence) - (first->confidence > second->confidence);
}

void
glfx_sightings_merge (GArray *sightings)
{
  GlfxSighting *all = (gpointer) sightings->data;
  guint n_kept = 0;

  g_array_sort (sightings, compare_sightings);
  for (guint i = 0; i < sightings->len; i++) {
    if (!is_among (all, n_kept, all[i].box))
      all[n_kept++] = all[i];
  }
  g_array_set_size (sightings, n_kept);
}

/* Returns the planes of a square about @centre, at the scale and angle of @like. */
static gfloat *
sample_cells (const GlfxSighting *like, GlfxPoint centre, gint side, GlfxPixels *pixels)
{
  const gdouble step = LIKENESS_PART * like->size / GLFX_LIKENESS_SIDE;
  const GlfxView view = { centre, like->angle, { 0.8 * step, step }, side, side };

  return glfx_pixels_sample (pixels, &view, GLFX_RGB, G_MAXUINT8);
}

void
glfx_sighting_take_likeness (GlfxSighting *sighting, GlfxPixels *pixels)
{
  g_autofree gfloat *codes = sample_cells (sighting, sighting->centre, GLFX_LIKENESS_SIDE, pixels);

  for (gsize i = 0; i < sizeof sighting->likeness; i++)
    sighting->likeness[i] = codes[i];
  sighting->has_likeness = TRUE;
}

/* Returns the mean absolute difference between @likeness and the square at @corner, in planes of
 * @wide by @wide. Blocks of 2x2 are summed first, so that slightly misaligned edges count less. */
static gfloat
compare_likeness (const guint8 *likeness, const gfloat *corner, gsize wide)
{
  const gsize side = GLFX_LIKENESS_SIDE;
  gfloat sum = 0;

  for (gsize row = 0; row < 3 * side; row += 2) {
    const guint8 *own = likeness + row * side;
    const gfloat *other = corner + (row / side * wide + row % side) * wide;

    for (gsize x = 0; x < side; x += 2)
      sum += fabsf (own[x] + own[x + 1] + own[x + side] + own[x + side + 1] - other[x] -
          other[x + 1] - other[x + wide] - other[x + wide + 1]);
  }
  return sum / (3 * side * side);
}

/* A network's box jitters around a face, so the likeness is tried at each nearby offset. */
gboolean
glfx_sightings_differ (const GlfxSighting *before, const GlfxSighting *now, GlfxPixels *pixels)
{
  const gsize wide = GLFX_LIKENESS_SIDE + 2 * MAX_SHIFT, n_shifts = 2 * MAX_SHIFT + 1;

  if (!before->has_likeness || !now->has_likeness)
    return FALSE;

  g_autofree gfloat *codes = sample_cells (before, now->centre, wide, pixels);
  gfloat least = G_MAXFLOAT;
  for (gsize shift = 0; shift < n_shifts * n_shifts; shift++)
    least = fminf (least,
        compare_likeness (
            before->likeness, codes + shift / n_shifts * wide + shift % n_shifts, wide));
  return least > MAX_DIFFERENCE;
}
