#include "output/formats.h"

#include "report.h"

#define H26X "libx264,libx264rgb,libx265"
#define MP4_SOUND "aac,ac3,alac,eac3,mp2,mp3,opus"
#define PCM "pcm_u8,pcm_s16le,pcm_s16be,pcm_s24le,pcm_s24be,pcm_s32le,pcm_s32be,pcm_f32le,pcm_f64le"
#define MOV_SOUND "aac,ac3,alac,eac3,mp3,pcm_f32be,pcm_f64be," PCM
#define MKV_SOUND "dts,flac,truehd,vorbis," MP4_SOUND "," PCM

static const Format formats[] = {
  { ".mp4", "mp4", "libx264", H26X, NULL, "libx265", NULL, MP4_SOUND, "aac", "alac" },
  { ".m4v", "mp4", "libx264", H26X, NULL, "libx265", NULL, MP4_SOUND, "aac", "alac" },
  { ".mov", "mov", "libx264", H26X ",png", NULL, "libx265", "prores_ks", MOV_SOUND, "aac", "alac" },
  { ".mkv", "matroska", "libx264", "ffv1", NULL, "libx265", NULL, MKV_SOUND, "libopus", "flac" },
  { ".webm", "webm", "libvpx-vp9", "libvpx-vp9", NULL, "libvpx-vp9", "libvpx-vp9", "opus,vorbis",
      "libopus", "libopus" },
  { ".gif", "gif", "gif", "", "bgra" },
  { ".webp", "webp", "libwebp_anim", "libwebp_anim", "bgra", .still_encoder = "libwebp" },
  { ".png", "image2pipe", "png", "png", "rgba" },
  { ".tif", "image2pipe", "tiff", "tiff", "rgba" },
  { ".tiff", "image2pipe", "tiff", "tiff", "rgba" },
  { ".jpg", "image2pipe", "mjpeg", "", "yuvj420p" },
  { ".jpeg", "image2pipe", "mjpeg", "", "yuvj420p" },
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
  fail (error, "cannot write '%s': its name must end in one of%s; a camera is pipewire:NAME", path,
      known->str);
  return NULL;
}

gboolean
format_holds_alpha (const Format *format)
{
  return format->alpha_encoder ||
      (format->picture_pixels && g_str_has_suffix (format->picture_pixels, "a"));
}

gboolean
format_is_still (const Format *format)
{
  return g_str_equal (format->muxer, "image2pipe");
}
