/* glfxperson: attaches to each frame a mask of the people in it. */

#include <math.h>

#include "inputs/findings.h"
#include "vision/neural.h"

/* An undecided pixel that stands still keeps half of its last value after this long. */
#define HALF_LIFE 0.12
/* A change of green by this much, of 1, is motion: that pixel keeps nothing. */
#define MOTION 0.08F
/* The network sees faint people in an empty room. A real one has this share of sure pixels. */
#define SURE 0.95F
#define MIN_SURE_SHARE 0.003

enum {
  SIDE = 256,
  AREA = SIDE * SIDE,
};

G_DECLARE_FINAL_TYPE (GlfxPerson, glfx_person, GLFX, PERSON, GlfxNeural)

struct _GlfxPerson {
  GlfxNeural parent;
  /* Of the last frame, each of AREA values. The time is minus infinity if there is none. */
  gfloat *mask, *green;
  gdouble time;
};

/* The arrays are upright, and have AREA values for each channel. */
typedef struct {
  const GlfxStream *stream;
  GlfxPixels *pixels;
  gfloat *input, *output;
} Notes;

G_DEFINE_TYPE (GlfxPerson, glfx_person, GLFX_TYPE_NEURAL)
GST_ELEMENT_REGISTER_DEFINE (glfxperson, "glfxperson", GST_RANK_NONE, glfx_person_get_type ())

static gfloat
rate_presence (const gfloat *fresh)
{
  guint n_sure = 0;

  for (guint i = 0; i < AREA; i++)
    n_sure += fresh[i] > SURE;
  return MIN (n_sure / (MIN_SURE_SHARE * AREA), 1);
}

static void
blend (GlfxPerson *self, const gfloat *fresh, const gfloat *green, gdouble time)
{
  const gfloat memory = exp2 ((self->time - time) / HALF_LIFE), presence = rate_presence (fresh);

  for (guint i = 0; i < AREA; i++) {
    const gfloat value = fresh[i] > 0 ? MIN (fresh[i], 1) * presence : 0,
                 spread = 4 * value * (1 - value);
    const gfloat doubt = MIN (2 * spread, 1),
                 stillness = MAX (1 - fabsf (green[i] - self->green[i]) / MOTION, 0);

    self->mask[i] = value + memory * doubt * stillness * (self->mask[i] - value);
    self->green[i] = green[i];
  }
  self->time = time;
}

static gboolean
segment (gpointer data, GError **error)
{
  Notes *notes = data;
  const GlfxView view = glfx_view_of_whole (notes->stream->size, notes->stream->up, SIDE, SIDE);

  notes->input = glfx_pixels_sample (notes->pixels, &view, GLFX_RGB, 1);
  notes->output = g_new (gfloat, AREA);
  return glfx_network_run (notes->stream->network, notes->input, SIDE, SIDE,
      &(GlfxTensor){ NULL, AREA, notes->output }, 1, error);
}

static void
start (GlfxAnalyser *analyser, const GlfxStream *stream, GlfxFrame *frame)
{
  Notes *notes = frame->notes;

  *notes = (Notes){ stream, frame->pixels };
  glfx_jobs_start (&frame->jobs, segment, notes);
}

/* The smoothed mask takes the place of the network's. */
static gboolean
finish (GlfxAnalyser *analyser, const GlfxStream *stream, const GList *link, GError **error)
{
  const GlfxFrame *frame = link->data;
  const Notes *notes = frame->notes;

  blend (GLFX_PERSON (analyser), notes->output, notes->input + AREA, frame->time);
  memcpy (notes->output, GLFX_PERSON (analyser)->mask, AREA * sizeof (gfloat));
  return TRUE;
}

static void
annotate (GlfxAnalyser *analyser, const GlfxStream *stream, const GlfxFrame *frame,
    gdouble seen_ahead, GstBuffer *buffer)
{
  const Notes *notes = frame->notes;
  const gfloat *mask = notes->output;
  guint8 *codes = g_malloc (AREA);
  g_autoptr (GBytes) bytes = g_bytes_new_take (codes, AREA);

  /* The mask is turned back as the frame lies: these are the steps along its rows and columns. */
  const GlfxView upright = glfx_view_of_whole ((GlfxPoint){ SIDE, SIDE }, stream->up, SIDE, SIDE);
  const GlfxPoint corner = glfx_view_locate (&upright, 0.5, 0.5);
  const gint first = (gint) corner.y * SIDE + (gint) corner.x, turn = lround (sin (stream->up)),
             straight = lround (cos (stream->up));
  const gint right = straight + turn * SIDE, below = straight * SIDE - turn;

  /* The network's edge is a staircase, which would show once enlarged. */
  for (gint i = 0; i < AREA; i++) {
    const gfloat across = mask[i - (i % SIDE > 0)] + mask[i + (i % SIDE < SIDE - 1)];
    const gfloat down = mask[i < SIDE ? i : i - SIDE] + mask[i < AREA - SIDE ? i + SIDE : i];

    codes[first + i % SIDE * right + i / SIDE * below] =
        lrintf ((2 * mask[i] + across + down) / 6 * G_MAXUINT8);
  }
  glfx_buffer_add_mask (buffer, "person", &(GlfxMask){ bytes, SIDE, SIDE });
}

static void
clear_notes (gpointer data)
{
  Notes *notes = data;

  g_free (notes->input);
  g_free (notes->output);
}

static void
reset (GlfxAnalyser *analyser)
{
  GLFX_PERSON (analyser)->time = -INFINITY;
}

static void
finalize (GObject *object)
{
  g_free (GLFX_PERSON (object)->mask);
  g_free (GLFX_PERSON (object)->green);
  G_OBJECT_CLASS (glfx_person_parent_class)->finalize (object);
}

static void
glfx_person_class_init (GlfxPersonClass *klass)
{
  GlfxAnalyserClass *analyser_class = GLFX_ANALYSER_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = finalize;
  GLFX_NEURAL_CLASS (klass)->model = (GlfxModelInfo){ "selfie_segmentation.onnx",
    "3241ac4ad8aa35bdaf33946776db29f7c283a413aa0b0dacb9483594b4531aad" };
  analyser_class->notes_size = sizeof (Notes);
  analyser_class->start = start;
  analyser_class->finish = finish;
  analyser_class->clear_notes = clear_notes;
  analyser_class->annotate = annotate;
  analyser_class->reset = reset;
  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass), "glfx person",
      "Filter/Analyzer/Video", "Attaches a mask of the people in each frame, as @person",
      "The glfx project");
  gst_element_class_add_static_metadata (GST_ELEMENT_CLASS (klass), "example", "! background");
}

static void
glfx_person_init (GlfxPerson *self)
{
  self->mask = g_new0 (gfloat, AREA);
  self->green = g_new0 (gfloat, AREA);
  self->time = -INFINITY;
}
