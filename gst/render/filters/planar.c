#include "render/filters/planar.h"

#include "render/plan/gaussian.h"
#include "render/plan/weights.h"
#include "shaders.h"

/* The longest reach that the two shaders' arrays allow: in samples down, and in texels across. A
 * Gaussian that needs more is drawn on a shrunk picture. */
enum {
  MAX_REACH = 10,
  MAX_TEXELS = 3,
};

/* The weight of a sample by its distance in samples. */
typedef struct {
  gfloat weights[MAX_REACH + 1];
  gint reach;
} Kernel;

/* The weights are those that the CPU has for a sample far from the edges. */
static Kernel
make_kernel (const GlfxPicture *blur, GlfxAxis axis, gint block)
{
  const gint middle = 2 * MAX_REACH;
  const GlfxRange pixels = { 0, 2 * middle * block };
  GlfxWeights *table = glfx_weights_new (&(GlfxResampling){ GLFX_CURVE_GAUSSIAN, GLFX_BORDER_MIRROR,
      glfx_gaussian_get_sigma (blur->space, blur->node.size, axis), 1, 0, pixels, pixels, block,
      block, { middle, middle + 1 } });
  Kernel kernel = { .reach = table->n_taps / 2 };

  memcpy (kernel.weights, table->weights + kernel.reach, (kernel.reach + 1) * sizeof (gfloat));
  glfx_weights_free (table);
  return kernel;
}

static GlfxPicture *
blur_down (const GlfxPlane *plane, Kernel kernel)
{
  GlfxPicture *down = glfx_picture_new (plane->texels->space, glfx_planar_down_glsl, NULL);

  glfx_picture_set_texels (down, "plane", plane->texels);
  glfx_picture_set_uniform (down, "cell", GLFX_FLOATS (plane->layout.block_height));
  glfx_picture_set_uniform (down, "reach", GLFX_FLOATS (kernel.reach));
  glfx_picture_set_uniform (down, "weights", kernel.weights, G_N_ELEMENTS (kernel.weights));
  return glfx_picture_render (down, plane->texels->grid);
}

static GlfxPicture *
blur_across (const GlfxPlane *plane, GlfxPicture *texels, Kernel kernel)
{
  const gint stride = plane->layout.stride;
  const gint reach = (kernel.reach * stride + GLFX_PACKED_CHANNELS - 1) / GLFX_PACKED_CHANNELS;
  GlfxPicture *across = glfx_picture_new (texels->space, glfx_planar_across_glsl, NULL);
  /* A mat4 for each texel that is read, indexed by the channel read and the channel written. */
  gfloat gains[2 * MAX_TEXELS + 1][4][4] = { 0 };

  for (gint from = 0; from < 4 * (2 * reach + 1); from++) {
    for (gint to = 0; to < 4; to++) {
      const gint bytes = ABS (from - 4 * reach - to);

      if (bytes % stride == 0 && bytes / stride <= kernel.reach)
        gains[from / 4][from % 4][to] = kernel.weights[bytes / stride];
    }
  }
  glfx_picture_set_texels (across, "plane", texels);
  glfx_picture_set_uniform (across, "cell", GLFX_FLOATS (texels->grid.step[GLFX_X]));
  glfx_picture_set_uniform (across, "reach", GLFX_FLOATS (reach));
  glfx_picture_set_uniform (across, "stride", GLFX_FLOATS (stride));
  glfx_picture_set_uniform (
      across, "count", GLFX_FLOATS (texels->space->frame.max[GLFX_X] / plane->layout.block_width));
  glfx_picture_set_uniform (across, "gains", &gains[0][0][0], sizeof gains / sizeof (gfloat));
  return across;
}

gboolean
glfx_planar_can_blur (const GlfxPicture *picture, const GlfxVideo *source, const GlfxVideo *target)
{
  const GlfxCanvas *canvas = picture->space->canvas;
  const GstVideoInfo *info = source->info;
  const GlfxComponent last = source->planes[source->n_planes - 1].layout;
  gboolean suits = picture->kind == GLFX_NODE_BLUR && !picture->settled &&
      picture->inputs[0] == source->picture && !picture->inputs[1] && !canvas->software &&
      canvas->abilities->loops && canvas->abilities->draws_halves && source->frame.buffer &&
      target->frame.buffer && glfx_format_can_pack (info) &&
      glfx_format_is_same (info, target->info) && !glfx_format_has_alpha (info) &&
      source->planes[0].layout.stride == 1 &&
      /* At an odd size, the mirror at the far edge would stand inside a chroma sample. */
      info->width % last.block_width == 0 && info->height % last.block_height == 0;

  for (GlfxAxis axis = GLFX_X; suits && axis < GLFX_N_AXES; axis++)
    suits = glfx_gaussian_make_kernel (
                glfx_gaussian_get_sigma (picture->space, picture->node.size, axis))
                .reach <= MAX_REACH;
  return suits;
}

void
glfx_planar_blur (const GlfxPicture *picture, const GlfxVideo *source, const GlfxVideo *target)
{
  GlfxVideo staged = *target;

  for (guint i = 0; i < source->n_planes; i++) {
    const GlfxPlane plane = glfx_video_stage_plane (source, i, GLFX_PACKED_CHANNELS, TRUE);
    GlfxPicture *down =
        blur_down (&plane, make_kernel (picture, GLFX_Y, plane.layout.block_height));

    staged.planes[i] = glfx_video_stage_plane (target, i, GLFX_PACKED_CHANNELS, FALSE);
    glfx_picture_draw (
        blur_across (&plane, down, make_kernel (picture, GLFX_X, plane.layout.block_width)),
        &(GlfxTarget){ staged.planes[i].texels->texture, plane.texels->grid },
        picture->space->frame);
  }
  glfx_video_download (&staged, picture->space->frame);
}
