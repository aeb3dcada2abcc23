/* The network knows faces of about 10 to 300 pixels. So it sees the frame at sizes that are each a
 * quarter of the last, and a large size in tiles, which bounds the memory. */

#include "vision/detector.h"

#include <math.h>

#include "vision/network.h"
#include "vision/sampler.h"

#define SCALE_RATIO 4
/* A face that fills a shorter side of this length is found. */
#define MAX_LAST_SIDE 200
/* Smaller frames are enlarged, up to twice, which helps with their small faces. */
#define MIN_FIRST_SIDE 640
/* At all but the first scale, a smaller face has had a better chance at the one before, unless that
 * has tiles. */
#define MIN_LATER_FACE 48
/* Of two boxes that overlap by more, the less sure is the same face. */
#define SAME_FACE 0.5
#define MAX_FACES 2048

enum {
  MAX_TILE = 1280,
  /* A face that no tile holds whole is large enough for the next scale. */
  TILE_OVERLAP = 128,
  ALIGNMENT = 32,
  N_STRIDES = 3,
};

typedef struct {
  GlfxSampler *sampler;
  GstVideoRectangle part;
} Tile;

typedef struct {
  GlfxNetwork *network;
  /* Of each tile, and padded for the network. */
  gint size[GLFX_N_AXES], padded[GLFX_N_AXES];
  GArray *tiles;
} Scale;

struct GlfxDetector {
  GArray *scales;
};

static void
clear_tile (gpointer data)
{
  glfx_sampler_free (((Tile *) data)->sampler);
}

static void
clear_scale (gpointer data)
{
  Scale *scale = data;

  g_clear_pointer (&scale->network, glfx_network_free);
  g_array_unref (scale->tiles);
}

/* @whole is the size that the frame is seen at. */
static Scale
cut_into_tiles (const GstVideoInfo *info, const gdouble whole[GLFX_N_AXES])
{
  const gint sides[] = { info->width, info->height };
  Scale scale = { .tiles = g_array_new (FALSE, FALSE, sizeof (Tile)) };
  gint count[GLFX_N_AXES], part[GLFX_N_AXES];

  g_array_set_clear_func (scale.tiles, clear_tile);
  for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES; axis++) {
    count[axis] = MAX (ceil ((whole[axis] - TILE_OVERLAP) / (MAX_TILE - TILE_OVERLAP)), 1);

    const gdouble share = (1 + (count[axis] - 1) * TILE_OVERLAP / whole[axis]) / count[axis];
    /* What is left of the frame beside a tile is whole chroma samples. */
    part[axis] = sides[axis] - GST_ROUND_DOWN_4 ((gint) (sides[axis] * (1 - share)));
    scale.size[axis] = MAX (lround (part[axis] * whole[axis] / sides[axis]), 1);
    scale.padded[axis] = GST_ROUND_UP_N (scale.size[axis], ALIGNMENT);
  }
  for (gint i = 0; i < count[GLFX_X] * count[GLFX_Y]; i++) {
    const gint x = (info->width - part[GLFX_X]) * (i % count[GLFX_X]) / MAX (count[GLFX_X] - 1, 1);
    const gint y = (info->height - part[GLFX_Y]) * (i / count[GLFX_X]) / MAX (count[GLFX_Y] - 1, 1);
    Tile tile = { .part = {
                      GST_ROUND_DOWN_4 (x), GST_ROUND_DOWN_4 (y), part[GLFX_X], part[GLFX_Y] } };

    tile.sampler = glfx_sampler_new (info, tile.part, scale.size[GLFX_X], scale.size[GLFX_Y]);
    g_array_append_val (scale.tiles, tile);
  }
  return scale;
}

GlfxDetector *
glfx_detector_new (GBytes *model, const GstVideoInfo *info, gint size, GError **error)
{
  const gdouble aspect = CLAMP ((gdouble) MAX (info->par_n, 1) / info->par_d, 0.25, 4);
  const gdouble width = info->width * aspect, longer = MAX (width, info->height);
  GlfxDetector *self = g_new (GlfxDetector, 1);

  self->scales = g_array_new (FALSE, FALSE, sizeof (Scale));
  g_array_set_clear_func (self->scales, clear_scale);
  for (gint i = 0;; i++) {
    const gdouble zoom =
        MIN (CLAMP (MIN_FIRST_SIDE / longer, 1, 2), size / longer) / pow (SCALE_RATIO, i);
    Scale scale = cut_into_tiles (info, (const gdouble[]){ width * zoom, info->height * zoom });

    scale.network = glfx_network_new (model, scale.padded[GLFX_X], scale.padded[GLFX_Y], error);
    g_array_append_val (self->scales, scale);
    if (!scale.network)
      g_clear_pointer (&self, glfx_detector_free);
    if (!self || MIN (width, info->height) * zoom <= MAX_LAST_SIDE)
      return self;
  }
}

void
glfx_detector_free (GlfxDetector *detector)
{
  g_array_unref (detector->scales);
  g_free (detector);
}

typedef struct {
  const GstVideoFrame *frame;
  gdouble threshold;
  gdouble least_size;
  GArray *faces;
} Search;

/* @centre and @size are in the network's pixels. */
static void
add_face (const Search *search, const Scale *scale, GstVideoRectangle part,
    const gdouble centre[GLFX_N_AXES], const gdouble size[GLFX_N_AXES], gdouble confidence)
{
  const gint origin[] = { part.x, part.y }, extent[] = { part.w, part.h };
  const gint sides[] = { search->frame->info.width, search->frame->info.height };
  GlfxFace face = { .confidence = confidence };

  if (!(MAX (size[GLFX_X], size[GLFX_Y]) >= search->least_size &&
          size[GLFX_X] * size[GLFX_Y] < G_MAXINT))
    return;
  for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES; axis++) {
    const gdouble min = centre[axis] - size[axis] / 2, max = min + size[axis];
    const gboolean is_cut = (origin[axis] > 0 && min < 2) ||
        (origin[axis] + extent[axis] < sides[axis] && max > scale->size[axis] - 2);

    if (!isfinite (min) || min >= scale->size[axis] || (is_cut && size[axis] < TILE_OVERLAP / 2.))
      return;
    face.box.min[axis] = origin[axis] + min * extent[axis] / scale->size[axis];
    face.box.max[axis] = origin[axis] + max * extent[axis] / scale->size[axis];
  }
  g_array_append_val (search->faces, face);
}

static gboolean
search_tile (const Search *search, const Scale *scale, const Tile *tile, GError **error)
{
  static const gchar *const names[N_STRIDES][3] = { { "cls_8", "obj_8", "bbox_8" },
    { "cls_16", "obj_16", "bbox_16" }, { "cls_32", "obj_32", "bbox_32" } };
  const gsize width = scale->padded[GLFX_X], area = width * scale->padded[GLFX_Y];
  gfloat *input = glfx_network_get_input (scale->network);
  GlfxTensor outputs[3 * N_STRIDES];

  for (guint i = 0; i < G_N_ELEMENTS (outputs); i++)
    outputs[i] =
        (GlfxTensor){ names[i / 3][i % 3], (area >> 2 * (3 + i / 3)) * (i % 3 == 2 ? 4 : 1) };
  glfx_sampler_run (tile->sampler, search->frame,
      &(GlfxPlanes){ { input + 2 * area, input + area, input }, width, 255 });
  if (!glfx_network_run (scale->network, outputs, G_N_ELEMENTS (outputs), error))
    return FALSE;

  for (gsize level = 0; level < N_STRIDES; level++) {
    const GlfxTensor *classes = &outputs[3 * level], *objects = classes + 1, *boxes = classes + 2;
    const gsize stride = 8 << level, columns = width / stride;

    for (gsize cell = 0; cell < classes->length; cell++) {
      const gfloat product =
          CLAMP (classes->values[cell], 0, 1) * CLAMP (objects->values[cell], 0, 1);
      const gfloat *box = boxes->values + 4 * cell;
      const gsize column = cell % columns, row = cell / columns;

      if (product >= search->threshold * search->threshold)
        add_face (search, scale, tile->part,
            (const gdouble[]){ (column + box[0]) * stride, (row + box[1]) * stride },
            (const gdouble[]){ expf (box[2]) * stride, expf (box[3]) * stride }, sqrtf (product));
    }
  }
  return TRUE;
}

static gdouble
get_area (GlfxRect rect)
{
  return glfx_rect_is_empty (rect)
      ? 0
      : (rect.max[GLFX_X] - rect.min[GLFX_X]) * (rect.max[GLFX_Y] - rect.min[GLFX_Y]);
}

gdouble
glfx_rect_overlap (GlfxRect a, GlfxRect b)
{
  return get_area (glfx_rect_intersect (a, b)) / MAX (MIN (get_area (a), get_area (b)), 1);
}

static gint
compare_faces (gconstpointer a, gconstpointer b)
{
  const GlfxFace *first = a, *second = b;

  return (first->confidence < second->confidence) - (first->confidence > second->confidence);
}

/* A much larger box stays: the surer one may hold only a part of the face. */
static void
drop_repeats (GArray *faces)
{
  GlfxFace *all = (gpointer) faces->data;
  guint n_kept = 0;

  g_array_sort (faces, compare_faces);
  for (guint i = 0; i < faces->len && n_kept < MAX_FACES; i++) {
    guint k = 0;

    while (k < n_kept &&
        (glfx_rect_overlap (all[k].box, all[i].box) <= SAME_FACE ||
            get_area (all[i].box) > 3 * get_area (all[k].box)))
      k++;
    if (k == n_kept)
      all[n_kept++] = all[i];
  }
  g_array_set_size (faces, n_kept);
}

GArray *
glfx_detector_run (
    GlfxDetector *detector, const GstVideoFrame *frame, gdouble threshold, GError **error)
{
  g_autoptr (GArray) faces = g_array_new (FALSE, FALSE, sizeof (GlfxFace));

  for (guint i = 0; i < detector->scales->len; i++) {
    const Scale *scale = &g_array_index (detector->scales, Scale, i);
    const gdouble least_size = i == 0 ? 1
        : scale[-1].tiles->len > 1    ? 0.75 * TILE_OVERLAP / SCALE_RATIO
                                      : MIN_LATER_FACE;
    const Search search = { frame, threshold, least_size, faces };

    for (guint t = 0; t < scale->tiles->len; t++) {
      if (!search_tile (&search, scale, &g_array_index (scale->tiles, Tile, t), error))
        return NULL;
    }
  }
  drop_repeats (faces);
  return g_steal_pointer (&faces);
}
