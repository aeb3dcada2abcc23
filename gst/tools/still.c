#include "still.h"

#include <gdk-pixbuf/gdk-pixbuf.h>
#include <string.h>
#include <zlib.h>

#include "coverage/exif.h"
#include "pictures.h"
#include "pipeline.h"

#define MAX_MEGAPIXELS 64

gboolean
picture_is_one (const gchar *path)
{
  return gdk_pixbuf_get_file_info (path, NULL, NULL) != NULL;
}

static gboolean
is_animated (const gchar *path, GdkPixbufFormat *format)
{
  g_autofree gchar *name = gdk_pixbuf_format_get_name (format);
  if (!g_str_equal (name, "gif"))
    return FALSE;

  G_GNUC_BEGIN_IGNORE_DEPRECATIONS
  g_autoptr (GdkPixbufAnimation) file = gdk_pixbuf_animation_new_from_file (path, NULL);
  return file && !gdk_pixbuf_animation_is_static_image (file);
  G_GNUC_END_IGNORE_DEPRECATIONS
}

/* A grey or CMYK profile does not describe the pixels that come out. */
static gchar *
dup_rgb_profile (GdkPixbuf *pixbuf)
{
  const gsize space_offset = 16;
  const gchar *base64 = gdk_pixbuf_get_option (pixbuf, "icc-profile");
  gsize size = 0;
  g_autofree guchar *profile = base64 ? g_base64_decode (base64, &size) : NULL;

  if (!profile || size < space_offset + 4 || memcmp (profile + space_offset, "RGB ", 4) != 0)
    return NULL;
  return g_strdup (base64);
}

gboolean
picture_open (Input *input, GstBin *pipeline, GError **error)
{
  gint width = 0, height = 0;
  GdkPixbufFormat *format = gdk_pixbuf_get_file_info (input->path, &width, &height);
  if ((gint64) width * height > (gint64) MAX_MEGAPIXELS << 20)
    return fail (error, "%dx%d is over the limit of %d megapixels", width, height, MAX_MEGAPIXELS);
  if (format && is_animated (input->path, format))
    return fail (error, ANIMATED);

  g_autoptr (GdkPixbuf) stored = gdk_pixbuf_new_from_file (input->path, error);
  GstElement *source = stored ? pipeline_append (pipeline, &input->video, "appsrc", error) : NULL;
  if (!source)
    return FALSE;

  g_autoptr (GdkPixbuf) upright = glfx_exif_turn_upright (stored, input->path);
  g_autoptr (GdkPixbuf) pixels = gdk_pixbuf_add_alpha (upright, FALSE, 0, 0, 0);
  gst_video_info_set_format (&input->info,
      gdk_pixbuf_get_has_alpha (stored) ? GST_VIDEO_FORMAT_RGBA : GST_VIDEO_FORMAT_RGBx,
      gdk_pixbuf_get_width (pixels), gdk_pixbuf_get_height (pixels));
  input->icc_profile = dup_rgb_profile (stored);

  g_autoptr (GstCaps) caps = gst_video_info_to_caps (&input->info);
  g_autoptr (GBytes) bytes = gdk_pixbuf_read_pixel_bytes (pixels);
  g_autoptr (GstBuffer) frame = gst_buffer_new_wrapped_bytes (bytes);
  GstFlowReturn flow;
  GST_BUFFER_PTS (frame) = input->still_time;
  g_object_set (source, "caps", caps, "format", GST_FORMAT_TIME, NULL);
  g_signal_emit_by_name (source, "push-buffer", frame, &flow);
  g_signal_emit_by_name (source, "end-of-stream", &flow);
  return TRUE;
}

/* A picture viewer would show HDR's own values pale and grey. */
static gboolean
append_tone_mapping (
    GstBin *pipeline, GstPad **video, GstVideoTransferFunction transfer, GError **error)
{
  if (transfer != GST_VIDEO_TRANSFER_ARIB_STD_B67 && transfer != GST_VIDEO_TRANSFER_SMPTE2084)
    return TRUE;

  g_autoptr (GstCaps) deep = gst_caps_from_string ("video/x-raw,format=A444_10LE");
  GstElement *bin = pipeline_append_caps (pipeline, video, deep, error)
      ? pipeline_append (pipeline, video, "glfxbin", error)
      : NULL;
  if (!bin)
    return FALSE;
  g_object_set (bin, "effects", "tonemap", "warn-of-alpha", TRUE, NULL);
  return TRUE;
}

GstElement *
picture_add_sink (
    GstBin *pipeline, GstPad *video, const Input *input, const Format *format, GError **error)
{
  g_autoptr (GstCaps) caps = gst_caps_new_simple ("video/x-raw", "format", G_TYPE_STRING,
      format->picture_pixels, "pixel-aspect-ratio", GST_TYPE_FRACTION, 1, 1, NULL);
  if (!append_tone_mapping (pipeline, &video, input->info.colorimetry.transfer, error) ||
      !pipeline_append (pipeline, &video, "videoscale", error) ||
      !pipeline_append_caps (pipeline, &video, caps, error))
    return NULL;

  GstElement *sink = pipeline_append (pipeline, &video, "fakesink", error);
  if (sink)
    g_object_set (sink, "async", FALSE, NULL);
  return sink;
}

static GdkPixbuf *
copy_last_frame (GstElement *sink)
{
  g_autoptr (GstSample) sample = NULL;
  GstVideoInfo info;
  GstVideoFrame frame;

  g_object_get (sink, "last-sample", &sample, NULL);
  if (!sample || !gst_video_info_from_caps (&info, gst_sample_get_caps (sample)) ||
      !gst_video_frame_map (&frame, &info, gst_sample_get_buffer (sample), GST_MAP_READ))
    return NULL;

  g_autoptr (GdkPixbuf) view =
      gdk_pixbuf_new_from_data (frame.data[0], GDK_COLORSPACE_RGB, GST_VIDEO_INFO_HAS_ALPHA (&info),
          8, info.width, info.height, frame.info.stride[0], NULL, NULL);
  GdkPixbuf *copy = gdk_pixbuf_copy (view);
  gst_video_frame_unmap (&frame);
  return copy;
}

/* gdk-pixbuf 2.42.10 fails when it is asked to write this chunk. */
static void
insert_png_profile (GByteArray *png, const gchar *base64)
{
  static const gchar start[] =
      "\0\0\0\0iCCPICC\0"; /* Length, type, name and, as the NUL, method. */
  const gsize end_of_header = 33, crc_size = 4;
  gsize size;
  g_autofree guchar *profile = g_base64_decode (base64, &size);
  uLongf packed = compressBound (size);
  g_autofree guint8 *chunk = g_malloc (sizeof start + packed + crc_size);

  memcpy (chunk, start, sizeof start);
  compress (chunk + sizeof start, &packed, profile, size);
  size = sizeof start + packed;
  GST_WRITE_UINT32_BE (chunk, size - 8);
  guint32 crc = GUINT32_TO_BE (crc32 (0, chunk + 4, size - 4));
  memcpy (chunk + size, &crc, crc_size);
  g_array_insert_vals ((GArray *) png, end_of_header, chunk, size + crc_size);
}

gboolean
picture_save (GstElement *sink, const Output *output, const Format *format,
    const gchar *icc_profile, GError **error)
{
  g_autoptr (GdkPixbuf) pixbuf = copy_last_frame (sink);
  if (!pixbuf)
    return fail (error, "no frame came out of the effects");

  const gchar *type = format->picture_type;
  gboolean is_png = g_str_equal (type, "png");
  const gchar *profile_key = icc_profile && !is_png ? "icc-profile" : NULL;
  gchar *data;
  gsize size;
  gboolean encoded = g_str_equal (type, "jpeg")
      ? gdk_pixbuf_save_to_buffer (
            pixbuf, &data, &size, type, error, "quality", "95", profile_key, icc_profile, NULL)
      : gdk_pixbuf_save_to_buffer (
            pixbuf, &data, &size, type, error, profile_key, icc_profile, NULL);
  if (!encoded)
    return FALSE;

  g_autoptr (GByteArray) file = g_byte_array_new_take ((guint8 *) data, size);
  if (icc_profile && is_png)
    insert_png_profile (file, icc_profile);
  return output_write (output, file, error);
}
