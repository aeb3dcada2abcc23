#include "inputs/image.h"

#include <math.h>

#include "inputs/findings.h"
#include "inputs/imagefile.h"
#include "render/filters/lanczos.h"
#include "render/video/transfer.h"
#include "render/video/video.h"
#include "shaders.h"

/* Shrunk by more than this, bilinear sampling would skip pixels, and fine detail would alias. */
#define MAX_BILINEAR_RATIO 2

struct GlfxImage {
  gchar *location;
  /* These are for a file. */
  GlfxImageFile file;
  /* The ICC profile of the current frame, or NULL. */
  const gchar *frame_profile;
  GlfxTexture texture;
  GstGLContext *context;
  /* The texture as the CPU has read it back for a mask: first by luma, then by alpha. */
  guint8 *mask_codes[2];
  /* The analysers that have been run on the file, and those of them that may have found
   * something. */
  GlfxAnalyserSet searched, found;
  /* These are for a layer, whose current frame comes from a pad, or is a mask that an analyser has
   * attached. */
  const GlfxLayerMeta *layer;
  GlfxMask attached;
  gboolean was_attached;
};

static gboolean
is_layer (const GlfxImage *image)
{
  return image->location[0] == '@';
}

GlfxImage *
glfx_image_new (const gchar *location, GError **error)
{
  GlfxImage *image = g_new0 (GlfxImage, 1);

  image->location = g_strdup (location);
  if (!is_layer (image) && !glfx_image_file_read (&image->file, location, error))
    g_clear_pointer (&image, glfx_image_free);
  return image;
}

static void
delete_texture (GstGLContext *context, gpointer texture)
{
  glfx_texture_clear (texture, context);
}

static void
forget_mask_codes (GlfxImage *image)
{
  for (gsize i = 0; i < G_N_ELEMENTS (image->mask_codes); i++)
    g_clear_pointer (&image->mask_codes[i], g_free);
}

void
glfx_image_free (GlfxImage *image)
{
  forget_mask_codes (image);
  if (image->context)
    gst_gl_context_thread_add (image->context, delete_texture, &image->texture);
  gst_clear_object (&image->context);
  glfx_image_file_clear (&image->file);
  g_free (image->location);
  g_free (image);
}

const gchar *
glfx_image_get_location (const GlfxImage *image)
{
  return image->location;
}

gboolean
glfx_image_prepare (GlfxImage *image, GstBuffer *buffer, gboolean is_analysed, GError **error)
{
  /* An attached mask has no layer meta. These give it a timing, for frames with it and without. */
  static const GlfxLayerMeta frameless[] = { { .timing = GLFX_LAYER_ON_TIME },
    { .timing = GLFX_LAYER_STALE } };
  const gchar *name = image->location + 1;
  const gboolean is_person = g_str_equal (image->location, glfx_analysers[GLFX_PERSON].label);

  if (!is_layer (image)) {
    image->frame_profile = glfx_buffer_find_profile (buffer);
    return TRUE;
  }

  image->layer = glfx_buffer_find_layer (buffer, name);
  image->attached = image->layer ? (GlfxMask){ NULL } : glfx_buffer_find_mask (buffer, name);
  image->was_attached |= image->attached.codes || (!image->layer && is_person && is_analysed);
  if (!image->layer && image->was_attached)
    image->layer = image->attached.codes ? &frameless[0] : &frameless[1];
  if (!image->layer)
    g_set_error (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NOT_FOUND,
        "There is no layer @%s: %slink a video to the pad sink_%s of a glfxbin", name,
        is_person ? "put glfxperson straight before the effect, or " : "", name);
  return image->layer != NULL;
}

gboolean
glfx_image_is_attached (const GlfxImage *image)
{
  return image->was_attached;
}

gboolean
glfx_image_may_show (GlfxImage *image, const gchar *roi)
{
  if (is_layer (image))
    return TRUE;

  const GlfxAnalyserSet wanted = glfx_analysers_for_roi (roi);
  for (GlfxAnalyserKind kind = 0; kind < GLFX_N_ANALYSERS; kind++) {
    if (wanted & ~image->searched & 1U << kind)
      image->found |= glfx_analyser_may_find (kind, &image->file) << kind;
  }
  image->searched |= wanted;
  return (image->found & wanted) != 0;
}

GlfxLayerTiming
glfx_image_get_timing (const GlfxImage *image)
{
  return image->layer ? image->layer->timing : GLFX_LAYER_ON_TIME;
}

static GlfxPicture *
upload_mask (GlfxCanvas *canvas, const GlfxMask *mask)
{
  const GlfxSpace *space =
      glfx_space_new (canvas, &(GstVideoInfo){ .width = mask->width, .height = mask->height });
  GlfxPicture *stored = glfx_picture_new_blank (
      space, canvas->abilities->bytes, glfx_grid_cover (space->frame, 1, 1), TRUE);
  const gsize row_size = mask->width * sizeof (guint32);
  gsize size;
  const guint8 *codes = g_bytes_get_data (mask->codes, &size);
  g_autofree guint32 *texels = g_new (guint32, size);

  for (gsize i = 0; i < size; i++)
    texels[i] = GUINT32_TO_LE (codes[i] * 0x010101U | 0xff000000);
  glfx_canvas_upload (canvas, stored->texture.id,
      &(GlfxBitmap){ (guint8 *) texels, row_size, row_size, canvas->abilities->bytes },
      stored->grid);
  return glfx_picture_mark_opaque (stored, TRUE);
}

/* With @in_colour, the layer is converted into the video's colour space. A mask must not be. */
static GlfxPicture *
store_layer (const GlfxImage *image, const GlfxSpace *space, gboolean in_colour)
{
  const GlfxLayerMeta *layer = image->layer;

  if (image->attached.codes)
    return upload_mask (space->canvas, &image->attached);

  const GlfxVideo *video = layer->frame
      ? glfx_video_open (space->canvas, &layer->info, layer->frame,
            GST_MAP_READ | glfx_buffer_choose_reading (layer->frame, space->canvas))
      : NULL;
  GlfxPicture *picture = video
      ? glfx_video_decode (video, glfx_format_get_decoding (video->info))
      : glfx_picture_new_solid (
            glfx_space_new (space->canvas, &(GstVideoInfo){ .width = 1, .height = 1 }),
            (const gfloat[]){ 0, 0, 0, 1 });

  if (video && in_colour)
    picture =
        glfx_picture_convert (picture, glfx_colour_space_of (video->info), space->canvas->colours);
  return glfx_picture_store (picture, glfx_grid_cover (picture->space->frame, 1, 1));
}

GlfxPicture *
glfx_image_get_layer (const GlfxImage *image, const GlfxSpace *space)
{
  return store_layer (image, space, TRUE);
}

static gint
choose_size (gint own, gdouble shown, gint limit)
{
  return MIN (own > MAX_BILINEAR_RATIO * shown ? (gint) ceil (shown) : own, limit);
}

static GlfxPicture *
store_file (GlfxImage *image, const GlfxSpace *space, GlfxRect rect)
{
  GlfxCanvas *canvas = space->canvas;
  const GlfxImageFile *file = &image->file;
  const gint limit = canvas->abilities->max_texture_size;
  const gint width = choose_size (file->width, glfx_rect_get_size (rect, GLFX_X), limit);
  const gint height = choose_size (file->height, glfx_rect_get_size (rect, GLFX_Y), limit);
  GError *error = NULL;

  if (image->texture.width != width || image->texture.height != height) {
    g_autofree guint8 *scaled = glfx_image_file_scale (file, width, height);

    glfx_texture_clear (&image->texture, canvas->context);
    forget_mask_codes (image);
    g_set_object (&image->context, canvas->context);
    if (!glfx_texture_init (&image->texture, canvas->context, canvas->abilities->bytes, width,
            height, scaled, &error)) {
      g_prefix_error (&error, "Cannot use the image \"%s\": ", image->location);
      glfx_canvas_fail (canvas, error);
    }
  }

  GlfxPicture *stored = glfx_picture_new_stored (
      glfx_space_new (canvas, &(GstVideoInfo){ .width = width, .height = height }), &image->texture,
      (GlfxGrid){ .step = { 1, 1 }, .count = { width, height } });
  stored->opaque = !file->has_alpha;
  return stored;
}

/* Returns the image as a stored picture in a space of its own, with enough texels for @rect. */
static GlfxPicture *
store (GlfxImage *image, const GlfxSpace *space, GlfxRect rect, gboolean in_colour)
{
  if (image->layer)
    return store_layer (image, space, in_colour);
  if (in_colour && glfx_image_file_convert (&image->file, image->frame_profile))
    glfx_texture_clear (&image->texture, space->canvas->context);

  GlfxPicture *file = store_file (image, space, rect);
  GlfxPicture *converted =
      in_colour ? glfx_picture_convert (file, GLFX_BT709, space->canvas->colours) : file;
  return converted == file ? file : glfx_picture_store (converted, file->grid);
}

static GlfxPicture *
place (GlfxImage *image, const GlfxSpace *space, GlfxRect rect, gboolean in_colour)
{
  return glfx_picture_stretch (store (image, space, rect, in_colour), space, rect);
}

GlfxPicture *
glfx_image_scale (GlfxImage *image, const GlfxSpace *space, GlfxRect rect)
{
  return glfx_picture_scale (store (image, space, rect, TRUE), space, rect);
}

/* An attached mask describes the element's input, which glfxfit may have moved to @source. It is 0
 * outside that. */
static GlfxPicture *
place_mask (GlfxImage *image, const GlfxSpace *space, GlfxRect source)
{
  if (!image->attached.codes || glfx_rect_contains (source, space->frame))
    return place (image, space, image->attached.codes ? source : space->frame, FALSE);

  GlfxPicture *whole = glfx_picture_new_grey (space, 0),
              *part = place (image, space, source, FALSE);
  glfx_picture_mark_changed (part, whole, source);
  return glfx_picture_render_coarse (part, space->frame, 1, 1);
}

GlfxPicture *
glfx_image_get_mask (
    GlfxImage *image, const GlfxSpace *space, GlfxRect source, GlfxMaskChannel channel)
{
  const GlfxLayerMeta *layer = image->layer;

  /* A file can be searched for transparent pixels once. A layer's next frame may differ from this
   * one, so its channel cannot be guessed. */
  if (channel == GLFX_CHANNEL_AUTO && layer && layer->frame && glfx_format_has_alpha (&layer->info))
    glfx_canvas_fail (space->canvas,
        g_error_new (GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_SETTINGS,
            "The layer %s has an alpha channel: set mask-channel to alpha or luma",
            image->location));

  GlfxPicture *stored = place_mask (image, space, source);
  /* On the frame's own pixels there is nothing to interpolate. */
  stored->bilinear = stored->grid.step[GLFX_X] != 1 || stored->grid.step[GLFX_Y] != 1;

  GlfxPicture *mask = glfx_picture_derive (stored, glfx_mask_glsl);
  const gboolean by_alpha = channel == GLFX_CHANNEL_AUTO || image->attached.codes
      ? image->file.has_real_alpha
      : channel == GLFX_CHANNEL_ALPHA;
  glfx_picture_set_constant (mask, "BY_ALPHA", by_alpha);
  mask->kind = GLFX_NODE_MASK;
  mask->node.codes = image->layer ? NULL : &image->mask_codes[by_alpha];
  mask->opaque = FALSE;
  return mask;
}

gdouble
glfx_image_get_aspect (const GlfxImage *image)
{
  if (!image->layer)
    return (gdouble) image->file.width / image->file.height;
  if (!image->layer->frame)
    return 0;

  const GstVideoInfo *info = &image->layer->info;
  return (gdouble) info->width / info->height * MAX (info->par_n, 1) / info->par_d;
}

GlfxPicture *
glfx_image_fill (GlfxImage *image, const GlfxSpace *space)
{
  const gdouble width = space->frame.max[GLFX_X], height = space->frame.max[GLFX_Y];
  const gdouble own = glfx_image_get_aspect (image);
  const gdouble aspect = own > 0 ? own / space->pixel_aspect : width / height;
  GlfxPicture *filled = place (image, space,
      glfx_rect_grow (
          space->frame, MAX (height * aspect - width, 0) / 2, MAX (width / aspect - height, 0) / 2),
      TRUE);

  /* Multiplying by 1 makes it a picture that is not stored. A stored one would show the cropped
   * parts to an effect that samples beyond the frame. */
  return glfx_picture_multiply (filled, glfx_picture_new_grey (space, 1));
}
