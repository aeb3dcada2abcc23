#include "shader/run/samplers.h"

#include "inputs/imagefile.h"
#include "render/video/transfer.h"
#include "shaders.h"

struct GlfxSamplerImage {
  GstGLContext *context;
  /* NULL for a file. */
  GlfxImage *layer;
  GlfxTexture texture;
  gboolean flipped;
};

GlfxPicture *
glfx_picture_flip (GlfxPicture *input, gboolean flipped)
{
  if (!flipped)
    return input;

  GlfxPicture *flip = glfx_picture_new (input->space, glfx_user_flip_glsl, NULL);
  glfx_picture_set_texels (flip, "source", input);
  glfx_picture_set_uniform (flip, "rows", GLFX_FLOATS (input->space->frame.max[GLFX_Y]));
  flip->opaque = input->opaque;
  return flip;
}

GlfxPicture *
glfx_store_for_sampler (GlfxPicture *picture, gboolean flipped)
{
  const GlfxGrid frame = glfx_grid_cover (picture->space->frame, 1, 1);

  picture = glfx_picture_unpremultiply (picture);
  /* LEAST_ALPHA lets a transparent pixel keep its colour when it is premultiplied. Straight alpha
   * does not need that, so the step is undone. */
  GlfxPicture *untouched = glfx_picture_undo (picture, GLFX_NODE_LEAST_ALPHA);
  picture = glfx_picture_settle (glfx_picture_flip (untouched ? untouched : picture, flipped));

  gboolean fills_texture = glfx_picture_is_stored (picture) &&
      picture->texture.width == frame.count[GLFX_X] &&
      picture->texture.height == frame.count[GLFX_Y];
  for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES; axis++)
    fills_texture &= picture->grid.origin[axis] == 0 && picture->grid.step[axis] == 1 &&
        picture->grid.count[axis] == frame.count[axis];
  return fills_texture ? picture : glfx_picture_render (picture, frame);
}

/* The picture in straight alpha that fills @texture, in a space of its own. */
static GlfxPicture *
wrap_texture (GlfxCanvas *canvas, const GlfxTexture *texture)
{
  const GlfxSpace *space = glfx_space_new (
      canvas, &(GstVideoInfo){ .width = texture->width, .height = texture->height });

  return glfx_picture_premultiply (
      glfx_picture_new_stored (space, texture, glfx_grid_cover (space->frame, 1, 1)));
}

GlfxTexture
glfx_texture_flip (GlfxCanvas *canvas, const GlfxTexture *texture)
{
  return glfx_store_for_sampler (wrap_texture (canvas, texture), TRUE)->texture;
}

static void
flip_rows (GlfxImageFile *file)
{
  const gsize stride = (gsize) file->width * 4;
  g_autofree guint8 *spare = g_malloc (stride);

  for (gint y = 0; y < file->height / 2; y++) {
    guint8 *top = file->pixels + y * stride,
           *bottom = file->pixels + (file->height - 1 - y) * stride;

    memcpy (spare, top, stride);
    memcpy (top, bottom, stride);
    memcpy (bottom, spare, stride);
  }
}

static gboolean
load_file (GlfxSamplerImage *image, const gchar *path, gboolean flipped, GError **error)
{
  g_auto (GlfxImageFile) file = { NULL };

  if (!glfx_image_file_read (&file, path, error))
    return FALSE;
  if (flipped)
    flip_rows (&file);
  if (glfx_texture_init (&image->texture, image->context, glfx_abilities_of (image->context)->bytes,
          file.width, file.height, file.pixels, error))
    return TRUE;
  g_prefix_error (error, "Cannot use the image \"%s\": ", path);
  return FALSE;
}

GlfxSamplerImage *
glfx_sampler_image_new (
    GstGLContext *context, const gchar *location, gboolean flipped, GError **error)
{
  g_autoptr (GlfxSamplerImage) image = g_rc_box_new0 (GlfxSamplerImage);

  image->context = context;
  image->flipped = flipped;
  if (*location == '@' ? !(image->layer = glfx_image_new (location, error))
                       : !load_file (image, location, flipped, error))
    return NULL;
  return g_steal_pointer (&image);
}

static void
clear_image (gpointer data)
{
  GlfxSamplerImage *image = data;

  g_clear_pointer (&image->layer, glfx_image_free);
  glfx_texture_clear (&image->texture, image->context);
}

void
glfx_sampler_image_unref (GlfxSamplerImage *image)
{
  g_rc_box_release_full (image, clear_image);
}

gboolean
glfx_sampler_image_prepare (
    GlfxSamplerImage *image, GstBuffer *buffer, gboolean is_analysed, GError **error)
{
  return !image->layer || glfx_image_prepare (image->layer, buffer, is_analysed, error);
}

GlfxTexture
glfx_sampler_image_get_texture (GlfxSamplerImage *image, const GlfxSpace *space, gboolean is_shown)
{
  const GlfxTexture *file = &image->texture;

  if (image->layer)
    return glfx_store_for_sampler (glfx_image_get_layer (image->layer, space), image->flipped)
        ->texture;
  if (!is_shown || glfx_colour_space_is_alike (space->canvas->colours, GLFX_BT709))
    return *file;

  GlfxPicture *converted =
      glfx_picture_convert (wrap_texture (space->canvas, file), GLFX_BT709, space->canvas->colours);
  return glfx_store_for_sampler (converted, FALSE)->texture;
}
