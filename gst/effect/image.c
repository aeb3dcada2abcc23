#include "effect/image.h"

#include <math.h>

#include "effect/imagefile.h"
#include "effect/layermeta.h"
#include "render/draw.h"
#include "render/video.h"

/* Shrunk by more than this, bilinear sampling would skip pixels, and fine detail would alias. */
#define MAX_BILINEAR_RATIO 2

struct GlfxImage {
  gchar *location;
  /* Of a file. */
  GlfxImageFile file;
  GlfxTexture texture;
  /* Of a layer, for the current frame. */
  const GlfxLayerMeta *layer;
};

gboolean
glfx_image_is_layer (const GlfxImage *image)
{
  return image->location[0] == '@';
}

GlfxImage *
glfx_image_new (const gchar *location, GError **error)
{
  GlfxImage *image = g_new0 (GlfxImage, 1);

  image->location = g_strdup (location);
  if (!glfx_image_is_layer (image) && !glfx_image_file_read (&image->file, location, error))
    g_clear_pointer (&image, glfx_image_free);
  return image;
}

void
glfx_image_free (GlfxImage *image)
{
  g_free (image->file.pixels);
  g_free (image->location);
  g_free (image);
}

void
glfx_image_unload (GlfxImage *image, GstGLContext *context)
{
  glfx_texture_clear (&image->texture, context);
}

const gchar *
glfx_image_get_location (const GlfxImage *image)
{
  return image->location;
}

gboolean
glfx_image_prepare (GlfxImage *image, GstBuffer *buffer, GError **error)
{
  const gchar *name = image->location + 1;

  if (!glfx_image_is_layer (image))
    return TRUE;

  image->layer = glfx_buffer_find_layer (buffer, name);
  if (!image->layer)
    g_set_error (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NOT_FOUND,
        "There is no layer @%s: link a video to the pad sink_%s of the glfxbin", name, name);
  return image->layer != NULL;
}

GlfxLayerTiming
glfx_image_get_timing (const GlfxImage *image)
{
  return image->layer ? image->layer->timing : GLFX_LAYER_ON_TIME;
}

gboolean
glfx_image_has_alpha (const GlfxImage *image)
{
  if (image->layer)
    return image->layer->frame && glfx_format_has_alpha (&image->layer->info);
  return image->file.means_alpha;
}

static GlfxPicture *
store_layer (const GlfxLayerMeta *layer, GlfxCanvas *canvas)
{
  GstGLSyncMeta *sync = layer->frame ? gst_buffer_get_gl_sync_meta (layer->frame) : NULL;
  g_auto (GlfxVideo) video = { 0 };

  if (sync)
    gst_gl_sync_meta_wait (sync, canvas->context);
  if (layer->frame && glfx_video_open (&video, canvas, &layer->info, layer->frame, GST_MAP_READ)) {
    const GlfxRect all = { .max = { layer->info.width, layer->info.height } };

    return glfx_picture_render (video.picture, glfx_grid_cover (all, 1, 1));
  }

  GlfxPicture *black = glfx_picture_new_solid (canvas, (const gfloat[]){ 0, 0, 0, 1 });
  return glfx_picture_render (black, glfx_grid_cover ((GlfxRect){ 0 }, 1, 1));
}

static gint
choose_size (gint own, gdouble shown, gint limit)
{
  return MIN (own > MAX_BILINEAR_RATIO * shown ? (gint) ceil (shown) : own, limit);
}

static GlfxPicture *
store_file (GlfxImage *image, GlfxCanvas *canvas, GlfxRect rect)
{
  const GlfxImageFile *file = &image->file;
  const gint limit = canvas->abilities->max_texture_size;
  const gint width = choose_size (file->width, rect.max[GLFX_X] - rect.min[GLFX_X], limit);
  const gint height = choose_size (file->height, rect.max[GLFX_Y] - rect.min[GLFX_Y], limit);
  GError *error = NULL;

  if (image->texture.width != width || image->texture.height != height) {
    g_autofree guint8 *scaled = width != file->width || height != file->height
        ? glfx_image_file_scale (file, width, height)
        : NULL;

    glfx_texture_clear (&image->texture, canvas->context);
    if (!glfx_texture_init (&image->texture, canvas->context, canvas->abilities->bytes, width,
            height, scaled ? scaled : file->pixels, &error)) {
      g_prefix_error (&error, "Cannot use the image \"%s\": ", image->location);
      glfx_canvas_fail (canvas, error);
    }
  }

  GlfxPicture *stored = glfx_picture_new_stored (
      canvas, &image->texture, (GlfxGrid){ .step = { 1, 1 }, .count = { width, height } });
  stored->opaque = !file->has_alpha;
  return stored;
}

static GlfxPicture *
place (GlfxImage *image, GlfxCanvas *canvas, GlfxRect rect)
{
  return glfx_picture_stretch (
      image->layer ? store_layer (image->layer, canvas) : store_file (image, canvas, rect), rect);
}

GlfxPicture *
glfx_image_stretch (GlfxImage *image, GlfxCanvas *canvas)
{
  return place (image, canvas, canvas->frame);
}

/* Its width over its height, on screen. */
static gdouble
get_shape (const GlfxImage *image)
{
  if (!image->layer)
    return (gdouble) image->file.width / image->file.height;
  if (!image->layer->frame)
    return 1;

  const GstVideoInfo *info = &image->layer->info;
  return (gdouble) info->width / info->height * MAX (info->par_n, 1) / info->par_d;
}

GlfxPicture *
glfx_image_fill (GlfxImage *image, GlfxCanvas *canvas)
{
  const gdouble width = canvas->frame.max[GLFX_X], height = canvas->frame.max[GLFX_Y];
  const gdouble shape = get_shape (image) / canvas->pixel_aspect;
  GlfxPicture *filled = place (image, canvas,
      glfx_rect_grow (
          canvas->frame, MAX (height * shape - width, 0) / 2, MAX (width / shape - height, 0) / 2));

  /* Left stored, it would show what was cropped to an effect that samples beyond the frame. */
  return glfx_picture_multiply (filled, glfx_picture_new_grey (canvas, 1));
}
