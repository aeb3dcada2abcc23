#include "inputs/exif.h"

#include <gst/tag/tag.h>
#include <gst/video/video.h>

#define JPEG_PREFIX "Exif\0"

/* PNG and WebP are both a header and then chunks, each with a length and a type before its data.
 * PNG has the length first and a checksum last; WebP has the type first and pads to an even
 * size. */
static GBytes *
find_exif (GBytes *file)
{
  gsize size;
  const guint8 *data = g_bytes_get_data (file, &size);
  const gboolean is_png = size > 8 && memcmp (data, "\x89PNG", 4) == 0;

  if (!is_png && (size < 12 || memcmp (data + 8, "WEBP", 4) != 0))
    return NULL;
  for (guint64 at = is_png ? 8 : 12; at + 8 < size;) {
    guint32 words[2];

    memcpy (words, data + at, sizeof words);
    const guint64 length = is_png ? GUINT32_FROM_BE (words[0]) : GUINT32_FROM_LE (words[1]);

    at += sizeof words;
    if (memcmp (&words[is_png], is_png ? "eXIf" : "EXIF", 4) == 0 && at + length <= size) {
      const gsize prefix =
          length > sizeof JPEG_PREFIX && memcmp (data + at, JPEG_PREFIX, sizeof JPEG_PREFIX) == 0
          ? sizeof JPEG_PREFIX
          : 0;

      return g_bytes_new (data + at + prefix, length - prefix);
    }
    at += is_png ? length + 4 : GST_ROUND_UP_2 (length);
  }
  return NULL;
}

guint
glfx_exif_read_orientation (const gchar *path)
{
  static const guint numbers[] = {
    [GST_VIDEO_ORIENTATION_IDENTITY] = 1,
    [GST_VIDEO_ORIENTATION_HORIZ] = 2,
    [GST_VIDEO_ORIENTATION_180] = 3,
    [GST_VIDEO_ORIENTATION_VERT] = 4,
    [GST_VIDEO_ORIENTATION_UL_LR] = 5,
    [GST_VIDEO_ORIENTATION_90R] = 6,
    [GST_VIDEO_ORIENTATION_UR_LL] = 7,
    [GST_VIDEO_ORIENTATION_90L] = 8,
  };
  GstVideoOrientationMethod method = GST_VIDEO_ORIENTATION_IDENTITY;
  g_autoptr (GMappedFile) file = g_mapped_file_new (path, FALSE, NULL);
  g_autoptr (GBytes) bytes = file ? g_mapped_file_get_bytes (file) : NULL;
  g_autoptr (GBytes) exif = bytes ? find_exif (bytes) : NULL;

  if (!exif || g_bytes_get_size (exif) == 0)
    return numbers[method];

  g_autoptr (GstBuffer) buffer = gst_buffer_new_wrapped_bytes (exif);
  g_autoptr (GstTagList) tags = gst_tag_list_from_exif_buffer_with_tiff_header (buffer);
  if (tags)
    gst_video_orientation_from_tag (tags, &method);
  return numbers[method];
}

GdkPixbuf *
glfx_exif_turn_upright (GdkPixbuf *pixbuf, const gchar *path)
{
  const gchar number[] = { '0' + glfx_exif_read_orientation (path), '\0' };

  /* Setting an option does not replace one that the decoder has set itself, as it does for JPEG. */
  gdk_pixbuf_set_option (pixbuf, "orientation", number);
  return gdk_pixbuf_apply_embedded_orientation (pixbuf);
}
