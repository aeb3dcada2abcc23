/* glfxperson: attaches to each frame a mask of the people in it. */

#include <math.h>

#include "inputs/findings.h"
#include "vision/neural.h"
#include "vision/selfie.h"
#include "vision/yunet.h"

/* An undecided pixel that stands still keeps half of its last value after this long. */
#define HALF_LIFE 0.12
/* A change of green by this much, of 1, is motion: that pixel keeps nothing. */
#define MOTION 0.08F
/* The seconds between two searches for the faces of people who are too small for the network. */
#define FACE_PERIOD 0.5

enum {
  SIDE = GLFX_SELFIE_SIDE,
  AREA = SIDE * SIDE,
};

G_DECLARE_FINAL_TYPE (GlfxPerson, glfx_person, GLFX, PERSON, GlfxNeural)

struct _GlfxPerson {
  GlfxNeural parent;
  GlfxModel face_model;
  /* Of the last finished frame. The arrays have AREA values, and the time is minus infinity if
   * there is no such frame. */
  gfloat *mask, *green;
  GlfxSelfieHint hint;
  gdouble time;
  gdouble next_face_search;
};

G_DEFINE_TYPE (GlfxPerson, glfx_person, GLFX_TYPE_NEURAL)
GST_ELEMENT_REGISTER_DEFINE (glfxperson, "glfxperson", GST_RANK_NONE, glfx_person_get_type ())

static void
start (GlfxAnalyser *analyser, const GlfxStream *stream, GlfxFrame *frame)
{
  GlfxPerson *self = GLFX_PERSON (analyser);
  const gboolean seeks_faces = isinf (self->time) || frame->time >= self->next_face_search;
  GlfxSelfie *selfie = frame->notes;

  if (seeks_faces)
    self->next_face_search = frame->time + FACE_PERIOD;
  *selfie =
      (GlfxSelfie){ stream, self->face_model.network, frame->pixels, seeks_faces, self->hint };
  glfx_jobs_start (&frame->jobs, glfx_selfie_segment, selfie);
}

/* The smoothed mask takes the place of the network's. */
static gboolean
finish (GlfxAnalyser *analyser, const GlfxStream *stream, const GList *link, GError **error)
{
  GlfxPerson *self = GLFX_PERSON (analyser);
  const GlfxFrame *frame = link->data;
  const GlfxSelfie *selfie = frame->notes;
  const gfloat *green = selfie->input + AREA;
  const gfloat memory = glfx_rect_equal (selfie->hint.crop, self->hint.crop)
      ? exp2 ((self->time - frame->time) / HALF_LIFE)
      : 0;

  for (guint i = 0; i < AREA; i++) {
    const gfloat value = selfie->mask[i], doubt = MIN (8 * value * (1 - value), 1),
                 stillness = MAX (1 - fabsf (green[i] - self->green[i]) / MOTION, 0);

    selfie->mask[i] = self->mask[i] = value + memory * doubt * stillness * (self->mask[i] - value);
    self->green[i] = green[i];
  }
  self->hint = (GlfxSelfieHint){ selfie->hint.crop,
    selfie->seeks_faces ? selfie->hint.faces : self->hint.faces, selfie->hint.has_people };
  self->time = frame->time;
  return TRUE;
}

/* The network's edge is a staircase, which would show once enlarged. */
static gfloat *
soften (const gfloat *mask)
{
  gfloat *soft = g_new (gfloat, AREA);

  for (gint i = 0; i < AREA; i++) {
    const gfloat across = mask[i - (i % SIDE > 0)] + mask[i + (i % SIDE < SIDE - 1)];
    const gfloat down = mask[i < SIDE ? i : i - SIDE] + mask[i < AREA - SIDE ? i + SIDE : i];

    soft[i] = (2 * mask[i] + across + down) / 6;
  }
  return soft;
}

/* Bilinear, and 0 beyond the mask. */
static gfloat
interpolate (const gfloat *mask, gfloat x, gfloat y)
{
  if (x < 0 || y < 0 || x > SIDE || y > SIDE)
    return 0;
  x = CLAMP (x - 0.5F, 0, SIDE - 1);
  y = CLAMP (y - 0.5F, 0, SIDE - 1);

  const gint left = MIN ((gint) x, SIDE - 2), top = MIN ((gint) y, SIDE - 2);
  const gfloat *at = mask + top * SIDE + left;
  const gfloat upper = at[0] + (x - left) * (at[1] - at[0]);
  return upper + (y - top) * (at[SIDE] + (x - left) * (at[SIDE + 1] - at[SIDE]) - upper);
}

/* The network's mask is upright and of a crop. The attached one lies as the whole frame does, and
 * has twice the cells each way where the crop makes that worthwhile. */
static void
annotate (GlfxAnalyser *analyser, const GlfxStream *stream, const GlfxFrame *frame,
    gdouble seen_ahead, GstBuffer *buffer)
{
  const GlfxSelfie *selfie = frame->notes;
  const gsize side = glfx_rect_is_empty (selfie->hint.crop) ? SIDE : 2 * SIDE;
  const GlfxView whole = glfx_view_of_whole (stream->size, 0, side, side);
  g_autofree gfloat *mask = soften (selfie->mask);
  guint8 *codes = g_malloc (side * side);
  g_autoptr (GBytes) bytes = g_bytes_new_take (codes, side * side);

  for (gsize y = 0; y < side; y++) {
    const GlfxPoint first = glfx_view_find (&selfie->view, glfx_view_locate (&whole, 0.5, y + 0.5)),
                    next = glfx_view_find (&selfie->view, glfx_view_locate (&whole, 1.5, y + 0.5));

    for (gsize x = 0; x < side; x++)
      codes[y * side + x] = lrintf (G_MAXUINT8 *
          interpolate (mask, first.x + x * (next.x - first.x), first.y + x * (next.y - first.y)));
  }
  glfx_buffer_add_mask (buffer, "person", &(GlfxMask){ bytes, side, side });
}

static gboolean
prepare (GlfxAnalyser *analyser, GlfxStream *stream, GError **error)
{
  GlfxModel *model = &GLFX_PERSON (analyser)->face_model;
  g_autoptr (GError) fault = NULL;

  if (!GLFX_ANALYSER_CLASS (glfx_person_parent_class)->prepare (analyser, stream, error))
    return FALSE;
  if (!glfx_model_load (model, &glfx_yunet_model, NULL, &fault))
    g_set_error (error, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_SETTINGS, GLFX_MODEL_FAULT,
        model->advice, fault->message);
  return !fault;
}

static void
clear_notes (gpointer data)
{
  GlfxSelfie *selfie = data;

  g_free (selfie->input);
  g_free (selfie->mask);
}

static void
reset (GlfxAnalyser *analyser)
{
  GLFX_PERSON (analyser)->time = -INFINITY;
  GLFX_PERSON (analyser)->hint = (GlfxSelfieHint){ 0 };
}

static void
finalize (GObject *object)
{
  glfx_model_clear (&GLFX_PERSON (object)->face_model);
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
  analyser_class->notes_size = sizeof (GlfxSelfie);
  analyser_class->prepare = prepare;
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
