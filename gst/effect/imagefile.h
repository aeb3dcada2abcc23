/* Reads a still picture. */
#pragma once

#include <gst/gl/gl.h>

typedef struct {
  /* Upright, alpha-weighted RGBA in rows without padding. Free it with g_free(). */
  guint8 *pixels;
  gint width;
  gint height;
  /* Some pixel is not opaque. */
  gboolean has_alpha;
} GlfxImageFile;

/* Refuses a picture that no texture of @context could hold. */
gboolean glfx_image_file_read (
    GlfxImageFile *file, const gchar *path, GstGLContext *context, GError **error);
/* The same, with the colours not weighted. */
gboolean glfx_image_file_read_straight (
    GlfxImageFile *file, const gchar *path, GstGLContext *context, GError **error);
