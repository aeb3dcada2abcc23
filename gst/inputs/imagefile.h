/* Reads a still picture. */
#pragma once

#include <gst/gst.h>

typedef struct {
  /* Upright RGBA in straight alpha, in rows without padding. Free it with g_free(). */
  guint8 *pixels;
  gint width;
  gint height;
  /* Some pixel is not opaque. */
  gboolean has_alpha;
  /* Some pixel is fully transparent, or more are translucent than the few that an editor may leave
   * at the rim. */
  gboolean has_real_alpha;
} GlfxImageFile;

gboolean glfx_image_file_read (GlfxImageFile *file, const gchar *path, GError **error);

/* The pixels filtered to this size, and premultiplied. Free them with g_free(). */
guint8 *glfx_image_file_scale (const GlfxImageFile *file, gint width, gint height);
