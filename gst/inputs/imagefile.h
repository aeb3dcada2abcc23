/* Reads a still picture. */
#pragma once

#include <gst/gst.h>

typedef struct {
  /* Upright RGBA in straight alpha, in rows without padding. */
  guint8 *pixels;
  gint width;
  gint height;
  /* Some pixel is not opaque. */
  gboolean has_alpha;
  /* Some pixel is fully transparent, or more are translucent than the few that an editor may leave
   * at the rim. */
  gboolean has_real_alpha;
  /* Its ICC profile in Base64, or NULL. */
  gchar *profile;
} GlfxImageFile;

gboolean glfx_image_file_read (GlfxImageFile *file, const gchar *path, GError **error);
void glfx_image_file_clear (GlfxImageFile *file);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GlfxImageFile, glfx_image_file_clear)

/* Converts the pixels to an ICC profile in Base64, or to sRGB if that is NULL. Masks and other data
 * must not be converted. Returns FALSE if they had that profile already. */
gboolean glfx_image_file_convert (GlfxImageFile *file, const gchar *profile);

/* The pixels filtered to this size, and premultiplied. Free them with g_free(). */
guint8 *glfx_image_file_scale (const GlfxImageFile *file, gint width, gint height);

/* Turns @count RGBA pixels from premultiplied into straight alpha, in place. */
static inline void
glfx_unpremultiply (guint8 *pixel, gsize count)
{
  for (; count-- > 0; pixel += 4) {
    for (guint c = 0; c < 3 && pixel[3] > 0; c++)
      pixel[c] = MIN ((pixel[c] * 255 + pixel[3] / 2) / pixel[3], 255);
  }
}
