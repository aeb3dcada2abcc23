#include "render/cpu/frame.h"

#include "render/video/format.h"

GlfxRows
glfx_frame_get_rows (const GstVideoFrame *frame, guint component)
{
  const GstVideoFormatInfo *format = frame->info.finfo;
  const guint plane = format->plane[component], bits = format->depth[0] > 8 ? 16 : 8;

  return (GlfxRows){ frame->data[plane], frame->info.stride[plane], format->pixel_stride[component],
    glfx_format_get_component (&frame->info, component).offset * bits + format->shift[0],
    (1U << format->depth[component]) - 1, glfx_format_get_code_size (&frame->info, component) };
}

static gboolean
is_deep_420 (const GstVideoFrame *frame)
{
  const GstVideoFormat format = GST_VIDEO_FRAME_FORMAT (frame);

  return G_BYTE_ORDER == G_LITTLE_ENDIAN &&
      (format == GST_VIDEO_FORMAT_I420_10LE || format == GST_VIDEO_FORMAT_P010_10LE);
}

gboolean
glfx_frame_repack (const GstVideoFrame *to, const GstVideoFrame *from)
{
  if (!is_deep_420 (to) || !is_deep_420 (from))
    return FALSE;

  g_autofree gfloat *codes = g_new (gfloat, GST_VIDEO_FRAME_WIDTH (from));
  for (guint c = 0; c < GST_VIDEO_FRAME_N_COMPONENTS (from); c++) {
    GlfxRows in = glfx_frame_get_rows (from, c), out = glfx_frame_get_rows (to, c);
    /* In P010, Cr joins the words that Cb has been written to. */
    const guint32 kept = out.shift > 16 ? G_MAXUINT16 : 0;

    in.unit = out.unit = 1;
    for (gint y = 0; y < GST_VIDEO_FRAME_COMP_HEIGHT (from, c);
         y++, in.data += in.stride, out.data += out.stride) {
      glfx_kernels ()->sum_rows (
          codes, &in, &(gfloat){ 1 }, 1, GST_VIDEO_FRAME_COMP_WIDTH (from, c));
      glfx_kernels ()->store_row (&out, codes, GST_VIDEO_FRAME_COMP_WIDTH (from, c), kept, 0);
    }
  }
  return TRUE;
}
