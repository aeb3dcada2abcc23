#include "input/still.h"

#include <gdk-pixbuf/gdk-pixbuf.h>
#include <libavutil/imgutils.h>
#include <tiffio.h>

#include "input/decoder.h"
#include "inputs/imagefile.h"
#include "report.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TIFF, TIFFClose)

gboolean
still_check_size (gint64 width, gint64 height, GError **error)
{
  return (gdouble) width * height <= MAX_MEGAPIXELS << 20 ||
      fail (error, "%" PRId64 "x%" PRId64 " is over the limit of %d megapixels", width, height,
          MAX_MEGAPIXELS);
}

static AVFrame *
new_frame (gint width, gint height, enum AVPixelFormat format, gconstpointer profile, gsize size)
{
  AVFrame *frame = av_frame_alloc ();

  frame->width = width;
  frame->height = height;
  frame->format = format;
  av_frame_get_buffer (frame, 4);
  if (size > 0)
    memcpy (av_frame_new_side_data (frame, AV_FRAME_DATA_ICC_PROFILE, size)->data, profile, size);
  return frame;
}

/* Thumbnails are not pages. */
static guint
count_pages (TIFF *tiff)
{
  guint count = 0;

  do {
    guint32 kind = 0;

    TIFFGetField (tiff, TIFFTAG_SUBFILETYPE, &kind);
    count += !(kind & FILETYPE_REDUCEDIMAGE);
  } while (TIFFReadDirectory (tiff));
  TIFFSetDirectory (tiff, 0);
  return count;
}

AVFrame *
still_read_tiff (const gchar *path, GError **error)
{
  TIFFSetWarningHandler (NULL);
  TIFFSetErrorHandler (NULL);

  g_autoptr (TIFF) tiff = TIFFOpen (path, "r");
  guint32 width = 0, height = 0, size = 0;
  guint16 orientation = ORIENTATION_TOPLEFT, n_extra = 0, *extra;
  gpointer profile = NULL;

  if (!tiff ||
      (count_pages (tiff) > 1 &&
          !fail (
              error, "a TIFF of several pages is not supported: save each as a file of its own")))
    return NULL;
  TIFFGetField (tiff, TIFFTAG_IMAGEWIDTH, &width);
  TIFFGetField (tiff, TIFFTAG_IMAGELENGTH, &height);
  TIFFGetField (tiff, TIFFTAG_ORIENTATION, &orientation);
  TIFFGetField (tiff, TIFFTAG_ICCPROFILE, &size, &profile);
  TIFFGetField (tiff, TIFFTAG_EXTRASAMPLES, &n_extra, &extra);
  if (!still_check_size (width, height, error))
    return NULL;

  g_autoptr (AVFrame) frame =
      new_frame (width, height, n_extra ? AV_PIX_FMT_BGR32 : AV_PIX_FMT_0BGR32, profile, size);
  av_dict_set_int (&frame->metadata, "Orientation", orientation, 0);
  /* libtiff premultiplies straight alpha, which loses precision, so it is told that the file's
   * alpha is premultiplied already. */
  const gboolean is_premultiplied = n_extra > 0 && *extra == EXTRASAMPLE_ASSOCALPHA;
  if (n_extra == 1 && *extra == EXTRASAMPLE_UNASSALPHA)
    TIFFSetField (tiff, TIFFTAG_EXTRASAMPLES, 1, &(guint16){ EXTRASAMPLE_ASSOCALPHA });
  if (!TIFFReadRGBAImageOriented (
          tiff, width, height, (gpointer) frame->data[0], orientation, TRUE)) {
    fail (error, "it is truncated, or a kind of TIFF that libtiff cannot show");
    return NULL;
  }
  if (is_premultiplied)
    glfx_unpremultiply (frame->data[0], (gsize) width * height);
  return g_steal_pointer (&frame);
}

AVFrame *
still_read_pixbuf (const gchar *path, GError **error)
{
  gint width, height;
  g_autoptr (GdkPixbuf) pixbuf =
      gdk_pixbuf_get_file_info (path, &width, &height) && still_check_size (width, height, error)
      ? gdk_pixbuf_new_from_file (path, error)
      : NULL;
  if (!pixbuf)
    return NULL;

  const gchar *base64 = gdk_pixbuf_get_option (pixbuf, "icc-profile");
  gsize size = 0;
  g_autofree guchar *profile = base64 ? g_base64_decode (base64, &size) : NULL;
  AVFrame *frame = new_frame (gdk_pixbuf_get_width (pixbuf), gdk_pixbuf_get_height (pixbuf),
      gdk_pixbuf_get_has_alpha (pixbuf) ? AV_PIX_FMT_RGBA : AV_PIX_FMT_RGB24, profile, size);

  av_image_copy_plane (frame->data[0], frame->linesize[0], gdk_pixbuf_read_pixels (pixbuf),
      gdk_pixbuf_get_rowstride (pixbuf), frame->width * gdk_pixbuf_get_n_channels (pixbuf),
      frame->height);
  av_dict_set (&frame->metadata, "Orientation", gdk_pixbuf_get_option (pixbuf, "orientation"), 0);
  return frame;
}
