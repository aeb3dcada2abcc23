#include "review/copy.h"

#include "frames.h"
#include "render.h"

#define MAX_SHORTER_SIDE 540

gboolean
copy_is_needless (const Input *input, const BoxLog *box_log)
{
  const AVFormatContext *file = input->decoder.demuxer.file;
  const AVFrame *first = input->first;

  if (input->is_picture || file->start_time != 0 || first->width != box_log->width ||
      first->height != box_log->height || FRAME_IS_INTERLACED (first) || frame_is_wide (first) ||
      av_frame_get_side_data (first, AV_FRAME_DATA_DISPLAYMATRIX) ||
      !av_match_name (av_get_pix_fmt_name (first->format), "yuv420p,yuvj420p"))
    return FALSE;

  const enum AVCodecID codec = input->decoder.demuxer.stream->codecpar->codec_id;
  return codec == AV_CODEC_ID_H264 ? av_match_name ("mp4", file->iformat->name)
                                   : (codec == AV_CODEC_ID_VP8 || codec == AV_CODEC_ID_VP9) &&
          av_match_ext (input->path, "webm");
}

gboolean
copy_write (const gchar *path, const BoxLog *box_log, Session *session, GError **error)
{
  /* Frequent key frames make stepping backward quick. */
  static gchar *options[] = { "preset=veryfast", "g=15", "pixel_format=yuv420p", NULL };
  const Job *original = box_log->job;
  const guint n_frames = session->n_frames;
  g_autofree gchar *effects = g_strdup_printf ("fit fill=crop %s=%d ! tonemap",
      box_log->width < box_log->height ? "width" : "height",
      CLAMP (MIN (box_log->width, box_log->height), 2, MAX_SHORTER_SIDE) / 2 * 2);
  g_autoptr (GPtrArray) inputs = g_ptr_array_new ();
  g_autoptr (GArray) mutes = g_array_new (FALSE, FALSE, sizeof (Span));
  Job job = { path, effects, .inputs = inputs, .start = original->start, .end = original->end,
    .mutes = mutes, .encoder = "libx264", .crf = "26", .encoder_options = options,
    .overwrite = original->overwrite };

  g_ptr_array_add (inputs, original->inputs->pdata[0]);

  const gboolean done =
      effects_inspect (effects, &job.needs, session, error) && render (&job, session, error);
  needs_clear (&job.needs);
  session->n_frames = n_frames;
  return done;
}
