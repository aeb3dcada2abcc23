#include "containers.h"

#include <gio/gio.h>

static const Coder mp4 = { "mp4mux", "video/quicktime,variant=iso" };
static const Coder quicktime = { "qtmux", "video/quicktime,variant=apple" };
static const Coder matroska = { "matroskamux", "video/x-matroska" };
static const Coder webm = { "webmmux", "video/webm" };

/* Constant quality throughout. Without vbv-buf-capacity=0, x264enc caps it at 2 Mbit/s. */
static const Coder h264 = { "x264enc", "video/x-h264",
  "pass=qual quantizer=18 vbv-buf-capacity=0 speed-preset=fast" };
static const Coder h265 = { "x265enc", "video/x-h265", "option-string=crf=20 speed-preset=fast" };
/* With a lag, vp9enc loses the last frames. */
static const Coder vp9 = { "vp9enc", "video/x-vp9",
  "end-usage=cq cq-level=20 target-bitrate=200000000 deadline=1000000 cpu-used=4 row-mt=true "
  "lag-in-frames=0" };

static const Coder prores = { "avenc_prores_ks", "video/x-prores", "profile=4444" };

static const Coder aac = { "avenc_aac", "audio/mpeg,mpegversion=4" };
static const Coder opus = { "opusenc", "audio/x-opus" };

static const Format formats[] = {
  { ".mp4", .muxer = &mp4, &h264, &h265, &aac, mend_quicktime },
  { ".m4v", .muxer = &mp4, &h264, &h265, &aac, mend_quicktime },
  { ".mov", .muxer = &quicktime, &h264, &h265, &aac, mend_quicktime, &prores },
  { ".mkv", .muxer = &matroska, &h264, &h265, &opus, mend_matroska },
  { ".webm", .muxer = &webm, &vp9, &vp9, &opus, mend_matroska, &vp9 },
  { ".png", "png", "RGBA" },
  { ".tif", "tiff", "RGBA" },
  { ".tiff", "tiff", "RGBA" },
  { ".jpg", "jpeg", "RGB" },
  { ".jpeg", "jpeg", "RGB" },
};

const Format *
format_for_path (const gchar *path, GError **error)
{
  g_autofree gchar *lower = g_ascii_strdown (path, -1);
  g_autoptr (GString) known = g_string_new (NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++) {
    if (g_str_has_suffix (lower, formats[i].extension))
      return &formats[i];
    g_string_append_printf (known, " %s", formats[i].extension);
  }
  g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
      "cannot write '%s': its name must end in one of%s", path, known->str);
  return NULL;
}

gboolean
format_holds_alpha (const Format *format)
{
  return format->alpha_video || g_strcmp0 (format->picture_pixels, "RGBA") == 0;
}
