/* glfxbodies: attaches a box around each whole person, with the network FastestDet. */

#include <math.h>

#include "vision/finder.h"

/* The network's input is a square. Its output is a grid of cells, with one plane for each of the
 * values below. PERSON is the first of its 80 classes. */
enum {
  SIDE = 352,
  CELLS = 22,
  N_CELLS = CELLS * CELLS,
};

enum {
  OBJECT,
  X,
  Y,
  WIDTH,
  HEIGHT,
  PERSON,
  N_PLANES = PERSON + 80,
};

/* Hair, hands and feet go beyond the network's box, by this fraction of its height. */
#define MARGIN 0.06
/* Tiles of level n are searched every n x PERIOD frames, and overlap by TILE_OVERLAP pixels. */
#define PERIOD 3
#define TILE_OVERLAP 88
#define MAX_LEVELS 3
/* In seconds. The look-ahead spans the longest period between two searches of a tile. */
#define LOOK_AHEAD 0.2

G_DECLARE_FINAL_TYPE (GlfxBodies, glfx_bodies, GLFX, BODIES, GlfxFinder)

struct _GlfxBodies {
  GlfxFinder parent;
};

G_DEFINE_TYPE (GlfxBodies, glfx_bodies, GLFX_TYPE_FINDER)
GST_ELEMENT_REGISTER_DEFINE (glfxbodies, "glfxbodies", GST_RANK_NONE, glfx_bodies_get_type ())

/* Level 0 is the whole frame, which is searched every time. To find small people, levels 1 and 2
 * cut it into 2x2 and 4x4 tiles, unless that would enlarge it by more than about half. */
static void
plan (const GlfxStream *stream, gint max_side, GArray *sweeps)
{
  const gdouble longer = MIN (MAX (stream->size.x, stream->size.y), max_side);

  for (gint level = 0; level == 0 || (level < MAX_LEVELS && SIDE << level < 1.5 * longer);
       level++) {
    const gint side = ((SIDE - TILE_OVERLAP) << level) + TILE_OVERLAP;
    const GlfxView whole = glfx_view_of_whole (stream->size, stream->up, side, side);
    g_autoptr (GArray) tiles = glfx_view_cut (&whole, SIDE, SIDE, TILE_OVERLAP);

    glfx_sweeps_add (sweeps, (GlfxSweep){ .period = MAX (PERIOD * level, 1) }, tiles);
  }
}

static gdouble
sigmoid (gdouble value)
{
  return 1 / (1 + exp (-value));
}

/* Decodes one cell as FastestDet's reference code does: tanh gives the offset of the centre, a
 * sigmoid gives the size, and the confidence is objectness^0.6 x class^0.4. */
static GlfxSighting
read_cell (const GlfxView *view, const gfloat *cell, gint column, gint row)
{
  const gdouble x = (column + tanh (cell[X * N_CELLS])) * SIDE / CELLS,
                y = (row + tanh (cell[Y * N_CELLS])) * SIDE / CELLS;
  const gdouble across = sigmoid (cell[WIDTH * N_CELLS]) * SIDE / 2,
                down = sigmoid (cell[HEIGHT * N_CELLS]) * SIDE / 2;
  const GlfxRect box = { { x - across, y - down }, { x + across, y + down } };
  const gdouble height = 2 * down * view->step.y;

  return (GlfxSighting){
    glfx_rect_grow (glfx_view_locate_rect (view, box), MARGIN * height, MARGIN * height),
    pow (cell[OBJECT * N_CELLS], 0.6) * pow (cell[PERSON * N_CELLS], 0.4),
    glfx_view_locate (view, x, y),
    height,
    view->angle,
  };
}

static GArray *
search (GlfxNetwork *network, GlfxPixels *pixels, const GlfxView *view, gdouble threshold,
    GError **error)
{
  g_autofree gfloat *input = glfx_pixels_sample (pixels, view, GLFX_BGR, 1);
  g_autofree gfloat *output = g_new (gfloat, N_PLANES * N_CELLS);

  if (!glfx_network_run (
          network, input, SIDE, SIDE, &(GlfxTensor){ NULL, N_PLANES * N_CELLS, output }, 1, error))
    return NULL;

  GArray *people = glfx_sightings_new ();
  for (gint i = 0; i < N_CELLS; i++) {
    const GlfxSighting person = read_cell (view, output + i, i % CELLS, i / CELLS);

    if (person.confidence >= GLFX_FAINT_FRACTION * threshold &&
        isfinite (person.box.max[GLFX_X] + person.box.max[GLFX_Y]))
      g_array_append_val (people, person);
  }
  return people;
}

/* Two boxes that are merged as one person may really be two people, or two halves of one. So the
 * box that is kept grows to include the confident ones that it replaces. */
static gboolean
track (GlfxFinder *self, const GlfxStream *stream, const GList *link, GlfxTracker *tracker,
    GError **error)
{
  const GlfxFrame *frame = link->data;
  const GlfxFinderNotes *notes = frame->notes;
  g_autoptr (GArray) all = glfx_sightings_new ();

  for (guint i = 0; i < notes->searches->len; i++) {
    const GlfxSearch *done = notes->searches->pdata[i];

    if (done)
      g_array_append_vals (all, done->found->data, done->found->len);
  }

  g_autoptr (GArray) people = g_array_copy (all);
  glfx_sightings_merge (people);
  for (guint i = 0; i < people->len; i++) {
    GlfxSighting *person = &g_array_index (people, GlfxSighting, i);
    const GlfxRect own = person->box;

    person->time = frame->time;
    for (guint k = 0; k < all->len; k++) {
      const GlfxSighting *other = &g_array_index (all, GlfxSighting, k);

      if (other->confidence >= tracker->threshold && glfx_rect_is_same_thing (own, other->box))
        person->box = glfx_rect_unite (person->box, other->box);
    }
  }
  glfx_tracker_add (tracker, people, frame->pixels, notes->is_cut);
  return TRUE;
}

static void
glfx_bodies_class_init (GlfxBodiesClass *klass)
{
  GlfxFinderClass *finder_class = GLFX_FINDER_CLASS (klass);

  GLFX_NEURAL_CLASS (klass)->model = (GlfxModelInfo){ "FastestDet.onnx",
    "31cb14c017fce347cb4c846ec62fdf00d76bb3beecdf4be21e7116ac67feb880" };
  GLFX_ANALYSER_CLASS (klass)->look_ahead = LOOK_AHEAD;
  finder_class->label = "person";
  finder_class->plan = plan;
  finder_class->search = search;
  finder_class->track = track;
  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass), "glfx bodies",
      "Filter/Analyzer/Video", "Attaches a box around each whole person, for roi=person",
      "The glfx project");
  gst_element_class_add_static_metadata (
      GST_ELEMENT_CLASS (klass), "example", "threshold=0.4 ! redact roi=person");
}

static void
glfx_bodies_init (GlfxBodies *self)
{
}
