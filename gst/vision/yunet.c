#include "vision/yunet.h"

#include <math.h>

/* The network's box goes from brow to chin. A head is this many times as wide and as high, and its
 * centre lies higher by HEAD_RISE of the box's height. */
#define HEAD_WIDTH 1.6
#define HEAD_HEIGHT 1.47
#define HEAD_RISE 0.115

/* The network has a grid of cells at each of the strides 8, 16 and 32, and four outputs for
 * each. */
enum {
  CLASS,
  OBJECT,
  BOX,
  LANDMARKS,
  N_KINDS,
  N_STRIDES = 3,
};

const GlfxModelInfo glfx_yunet_model = { "face_detection_yunet_2023mar.onnx",
  "8f2383e4dd3cfbb4553ea8718107fc0423210dc964f9f4280604804ed2552fa4" };

static const gsize lengths[N_KINDS] = { 1, 1, 4, 10 };
static const gchar *const names[N_STRIDES][N_KINDS] = { { "cls_8", "obj_8", "bbox_8", "kps_8" },
  { "cls_16", "obj_16", "bbox_16", "kps_16" }, { "cls_32", "obj_32", "bbox_32", "kps_32" } };

/* Returns the angle from the vertical of the line from the mouth to the eyes. The landmarks are the
 * x and y of two eyes, the nose, and two corners of the mouth. */
static gdouble
measure_tilt (const gfloat *marks)
{
  return atan2f (
      marks[0] + marks[2] - marks[6] - marks[8], marks[7] + marks[9] - marks[1] - marks[3]);
}

/* @centre and @size are in the view's pixels. The sighting's box bounds the head, which is taken as
 * an ellipse that is rotated with the view. */
static GlfxSighting
describe (const GlfxView *view, GlfxPoint centre, GlfxPoint size, gdouble tilt)
{
  const GlfxPoint middle = glfx_view_locate (view, centre.x, centre.y - HEAD_RISE * size.y);
  const gdouble across = HEAD_WIDTH / 2 * size.x * view->step.x,
                down = HEAD_HEIGHT / 2 * size.y * view->step.y;

  return (GlfxSighting){
    glfx_rect_grow ((GlfxRect){ { middle.x, middle.y }, { middle.x, middle.y } },
        hypot (across * cos (view->angle), down * sin (view->angle)),
        hypot (across * sin (view->angle), down * cos (view->angle))),
    .centre = glfx_view_locate (view, centre.x, centre.y),
    .size = MAX (size.x * view->step.x, size.y * view->step.y),
    .angle = view->angle + tilt,
  };
}

static void
read_grid (const GlfxView *view, const GlfxTensor outputs[N_KINDS], gsize stride,
    gdouble least_confidence, GArray *faces)
{
  const gsize columns = view->width / stride;

  for (gsize cell = 0; cell < outputs[CLASS].length; cell++) {
    /* The confidence is the geometric mean of the two scores. */
    const gfloat square =
        CLAMP (outputs[CLASS].values[cell], 0, 1) * CLAMP (outputs[OBJECT].values[cell], 0, 1);

    if (!(square >= least_confidence * least_confidence))
      continue;

    const gfloat *box = outputs[BOX].values + lengths[BOX] * cell;
    const gsize column = cell % columns, row = cell / columns;
    const GlfxPoint centre = { (column + box[0]) * stride, (row + box[1]) * stride };
    const GlfxPoint size = { expf (box[2]) * stride, expf (box[3]) * stride };
    GlfxSighting face = describe (
        view, centre, size, measure_tilt (outputs[LANDMARKS].values + lengths[LANDMARKS] * cell));

    face.confidence = sqrtf (square);
    if (isfinite (centre.x + centre.y + face.angle) && size.x + size.y < G_MAXUINT16 &&
        MIN (size.x, size.y) >= 1)
      g_array_append_val (faces, face);
  }
}

GArray *
glfx_yunet_search (GlfxNetwork *network, GlfxPixels *pixels, const GlfxView *view,
    gdouble least_confidence, GError **error)
{
  const gsize area = (gsize) view->width * view->height;
  g_autofree gfloat *input = glfx_pixels_sample (pixels, view, GLFX_BGR, G_MAXUINT8);
  /* All outputs together have a third as many numbers as the view has pixels. */
  g_autofree gfloat *values = g_new (gfloat, area / 2);
  GlfxTensor outputs[N_STRIDES * N_KINDS];
  gfloat *next = values;

  for (guint i = 0; i < G_N_ELEMENTS (outputs); i++) {
    const gsize stride = 8 << i / N_KINDS;

    outputs[i] = (GlfxTensor){ names[i / N_KINDS][i % N_KINDS],
      area / stride / stride * lengths[i % N_KINDS], next };
    next += outputs[i].length;
  }
  if (!glfx_network_run (
          network, input, view->width, view->height, outputs, G_N_ELEMENTS (outputs), error))
    return NULL;

  GArray *faces = glfx_sightings_new ();
  for (gsize level = 0; level < N_STRIDES; level++)
    read_grid (view, &outputs[level * N_KINDS], 8 << level, least_confidence, faces);
  glfx_sightings_merge (faces);
  return faces;
}
