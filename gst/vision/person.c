/* glfxperson: attaches to each frame a mask of the people in it. */

#include <math.h>

#include "coverage/maskmeta.h"
#include "vision/analyser.h"
#include "vision/network.h"
#include "vision/sampler.h"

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

G_DECLARE_FINAL_TYPE (GlfxPerson, glfx_person, GLFX, PERSON, GlfxAnalyser)

struct _GlfxPerson {
  GlfxAnalyser parent;
  GlfxNetwork *network;
  GlfxSampler *sampler;

  /* Of the last frame, each of AREA values. The time is minus infinity if there is none. */
  gfloat *mask, *green;
  gdouble time;
};

G_DEFINE_TYPE (GlfxPerson, glfx_person, GLFX_TYPE_ANALYSER)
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
analyse (
    GlfxAnalyser *analyser, GBytes *model, const GstVideoFrame *frame, gdouble time, GError **error)
{
  GlfxPerson *self = GLFX_PERSON (analyser);
  GlfxTensor output = { .length = AREA };

  if (!self->network && !(self->network = glfx_network_new (model, SIDE, SIDE, error)))
    return FALSE;
  if (!self->sampler)
    self->sampler = glfx_sampler_new (&frame->info,
        (GstVideoRectangle){ 0, 0, frame->info.width, frame->info.height }, SIDE, SIDE);

  gfloat *red = glfx_network_get_input (self->network), *green = red + AREA;
  glfx_sampler_run (self->sampler, frame, &(GlfxPlanes){ { red, green, green + AREA }, SIDE, 1 });
  if (!glfx_network_run (self->network, &output, 1, error))
    return FALSE;
  blend (self, output.values, green, time);
  return TRUE;
}

static void
annotate (GlfxAnalyser *analyser, GstBuffer *buffer, const GstVideoInfo *info, gdouble time)
{
  const gfloat *mask = GLFX_PERSON (analyser)->mask;
  guint8 *codes = g_malloc (AREA);
  g_autoptr (GBytes) bytes = g_bytes_new_take (codes, AREA);

  /* The network's edge is a staircase, which would show once enlarged. */
  for (guint i = 0; i < AREA; i++) {
    const gfloat across = mask[i - (i % SIDE > 0)] + mask[i + (i % SIDE < SIDE - 1)];
    const gfloat down = mask[i < SIDE ? i : i - SIDE] + mask[i < AREA - SIDE ? i + SIDE : i];

    codes[i] = lrintf ((2 * mask[i] + across + down) / 6 * G_MAXUINT8);
  }
  glfx_buffer_add_mask (buffer, "person", &(GlfxMask){ bytes, SIDE, SIDE });
}

static void
reset (GlfxAnalyser *analyser, gboolean resized)
{
  GlfxPerson *self = GLFX_PERSON (analyser);

  self->time = -INFINITY;
  if (resized) {
    g_clear_pointer (&self->sampler, glfx_sampler_free);
    g_clear_pointer (&self->network, glfx_network_free);
  }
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
  analyser_class->file_name = "selfie_segmentation.onnx";
  analyser_class->sha256 = "3241ac4ad8aa35bdaf33946776db29f7c283a413aa0b0dacb9483594b4531aad";
  analyser_class->analyse = analyse;
  analyser_class->annotate = annotate;
  analyser_class->reset = reset;
  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass), "glfx person",
      "Filter/Analyzer/Video", "Attaches a mask of the people in each frame, as @person",
      "The glfx project");
}

static void
glfx_person_init (GlfxPerson *self)
{
  self->mask = g_new0 (gfloat, AREA);
  self->green = g_new0 (gfloat, AREA);
  self->time = -INFINITY;
}
