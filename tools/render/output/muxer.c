#include "output/muxer.h"

#include <tiffio.h>

#include "output/sound.h"
#include "report.h"
#include "sidedata.h"

/* The options for all muxers; each ignores those that it lacks. "unofficial" lets MP4 mark a video
 * as 360-degree. */
#define OPTIONS "movflags=+faststart:loop=0:strict=unofficial"
/* Only the listed tags are copied, because a location may also hide in comments and private tags.
 * The identifying ones are dropped when an effect hides something, unless the user keeps them. */
#define TAGS "copyright,language"
#define IDENTIFYING_TAGS "artist,creation_time,date,title"

static void
copy_tags (AVDictionary **to, const AVDictionary *from, const Job *job)
{
  for (const AVDictionaryEntry *tag = NULL;
       (tag = av_dict_get (from, "", tag, AV_DICT_IGNORE_SUFFIX));) {
    if (av_match_name (
            tag->key, !job->needs.hides || job->keeps_tags ? TAGS "," IDENTIFYING_TAGS : TAGS))
      av_dict_set (to, tag->key, tag->value, 0);
  }
}

static void
add_sound (Muxer *self, const Job *job, const Format *format, const AVStream *track, guint number)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (Sound) sound = sound_new (job, format, track->index, &error);

  if (!sound)
    say ("leaving out sound track %u of '%s': %s", number, self->video.input->path, error->message);
  /* A track with no packet would make the file unplayable. */
  if (!sound || !sound->encoder.packets.head ||
      av_rescale_q (((AVPacket *) sound->encoder.packets.head->data)->pts, sound->time_base,
          NANOSECONDS) >= job->end - job->start)
    return;

  AVStream *stream = sound->stream = avformat_new_stream (self->file, NULL);
  if (sound->encoder.codec)
    avcodec_parameters_from_context (stream->codecpar, sound->encoder.codec);
  else
    avcodec_parameters_copy (stream->codecpar, track->codecpar);
  stream->codecpar->codec_tag = 0;
  stream->time_base = sound->time_base;
  stream->disposition = track->disposition & AV_DISPOSITION_DEFAULT;
  copy_tags (&stream->metadata, track->metadata, job);
  g_ptr_array_add (self->sounds, g_steal_pointer (&sound));
}

/* Adds the tags and the sound tracks of @input, and says which other tracks are left out. Cameras'
 * data tracks and cover pictures are dropped silently. */
static void
add_tracks (Muxer *self, const Job *job, const Format *format, const Demuxer *input)
{
  guint n_sounds = 0;

  copy_tags (&self->file->metadata, input->file->metadata, job);
  copy_tags (&self->file->streams[0]->metadata, input->stream->metadata, job);
  for (guint i = 0; i < input->file->nb_streams; i++) {
    const AVStream *track = input->file->streams[i];
    const enum AVMediaType type = track->codecpar->codec_type;

    if (type == AVMEDIA_TYPE_AUDIO && !job->no_audio)
      add_sound (self, job, format, track, ++n_sounds);
    else if (type == AVMEDIA_TYPE_SUBTITLE)
      say ("leaving out a subtitle track of '%s'", input->path);
    else if (type == AVMEDIA_TYPE_VIDEO && track != input->stream &&
        !(track->disposition & AV_DISPOSITION_ATTACHED_PIC))
      say ("leaving out a second video track of '%s'", input->path);
  }

  /* Exactly one sound track is the default: the first that was so in the input, or else the
   * first. */
  AVStream *chosen = NULL;
  for (guint i = self->file->nb_streams - 1; i > 0; i--) {
    AVStream *stream = self->file->streams[i];

    chosen = stream->disposition || (!chosen && i == 1) ? stream : chosen;
    stream->disposition = 0;
  }
  if (chosen)
    chosen->disposition = AV_DISPOSITION_DEFAULT;
}

gboolean
muxer_open (Muxer *self, const Job *job, const Format *format, const Input *input,
    const gchar *path, GError **error)
{
  g_autofree gchar *url = g_strconcat ("file:", path, NULL);

  self->sounds = g_ptr_array_new_with_free_func ((GDestroyNotify) sound_free);
  if (!video_open (&self->video, job, format, input, error) ||
      !succeeds (avformat_alloc_output_context2 (&self->file, NULL, format->muxer, url), error) ||
      !succeeds (avio_open (&self->file->pb, url, AVIO_FLAG_WRITE), error))
    return FALSE;

  AVCodecContext *codec = self->video.encoder.codec;
  if (format->picture_pixels &&
      codec->codec_id != avcodec_find_encoder_by_name (format->encoder)->id)
    return fail (error, "the encoder %s does not make a %s", codec->codec->name, format->extension);
  if (self->file->oformat->flags & AVFMT_GLOBALHEADER)
    codec->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
  avformat_new_stream (self->file, NULL)->disposition = AV_DISPOSITION_DEFAULT;
  if (!format->picture_pixels && !input->is_picture)
    add_tracks (self, job, format, &input->decoder.demuxer);
  return TRUE;
}

static gboolean
write_header (Muxer *self, GError **error)
{
  const AVCodecContext *codec = self->video.encoder.codec;
  AVStream *stream = self->file->streams[0];
  AVDictionary *options = NULL;

  avcodec_parameters_from_context (stream->codecpar, codec);
  stream->time_base = codec->time_base;
  stream->avg_frame_rate = codec->framerate;
  side_data_pass_on (stream, self->video.model);
  /* Apple's players take H.265 only under this name. */
  if (codec->codec_id == AV_CODEC_ID_HEVC && av_match_name (self->file->oformat->name, "mov,mp4"))
    stream->codecpar->codec_tag = MKTAG ('h', 'v', 'c', '1');
  av_dict_parse_string (&options, OPTIONS, "=", ":", 0);
  const int code = avformat_write_header (self->file, &options);
  av_dict_free (&options);
  self->has_header = TRUE;
  return succeeds (code, error);
}

static gboolean
write_packet (
    Muxer *self, Encoder *encoder, AVRational time_base, const AVStream *stream, GError **error)
{
  g_autoptr (AVPacket) packet = g_queue_pop_head (&encoder->packets);

  /* Matroska's times for Opus include the codec's pre-skip. FFmpeg's muxer adds it from 6.0 on. */
  if (LIBAVFORMAT_VERSION_MAJOR < 60 && stream->codecpar->codec_id == AV_CODEC_ID_OPUS &&
      av_match_name (self->file->oformat->name, "matroska,webm"))
    packet->dts = packet->pts += stream->codecpar->initial_padding;
  packet->stream_index = stream->index;
  av_packet_rescale_ts (packet, time_base, stream->time_base);
  return succeeds (av_interleaved_write_frame (self->file, packet), error);
}

/* The tracks take turns, so that none runs ahead of the others. */
static gboolean
write_sound (Muxer *self, gint64 until, GError **error)
{
  for (gboolean has_written = TRUE; has_written;) {
    has_written = FALSE;
    for (guint i = 0; i < self->sounds->len; i++) {
      Sound *sound = self->sounds->pdata[i];
      const AVPacket *next = g_queue_peek_head (&sound->encoder.packets);

      if (!next || av_compare_ts (next->pts, sound->time_base, until, NANOSECONDS) >= 0)
        continue;
      has_written = TRUE;
      self->sound_end = MAX (self->sound_end,
          av_rescale_q (next->pts + next->duration, sound->time_base, NANOSECONDS));
      if (!write_packet (self, &sound->encoder, sound->time_base, sound->stream, error) ||
          !sound_refill (sound, error))
        return FALSE;
    }
  }
  return TRUE;
}

static gboolean
write_video (Muxer *self, GError **error)
{
  Encoder *encoder = &self->video.encoder;
  const AVRational time_base = encoder->codec->time_base;

  for (const AVPacket *next; (next = g_queue_peek_head (&encoder->packets));) {
    if ((!self->has_header && !write_header (self, error)) ||
        !write_sound (self,
            MIN (av_rescale_q (next->dts, time_base, NANOSECONDS),
                self->video.span.to - self->video.span.from),
            error) ||
        !write_packet (self, encoder, time_base, self->file->streams[0], error))
      return FALSE;
  }
  return TRUE;
}

gboolean
muxer_write (Muxer *self, GstSample *sample, const AVFrame *fed, GError **error)
{
  return video_write (&self->video, sample, fed, error) && write_video (self, error);
}

/* FFmpeg's encoder of TIFF leaves the profile out. */
static gboolean
add_tiff_profile (const Muxer *self, GError **error)
{
  const AVFrameSideData *profile =
      av_frame_get_side_data (self->video.model, AV_FRAME_DATA_ICC_PROFILE);

  if (!profile || self->video.encoder.codec->codec_id != AV_CODEC_ID_TIFF)
    return TRUE;

  TIFF *tiff = TIFFOpen (self->file->url + strlen ("file:"), "r+");
  const gboolean done = tiff &&
      TIFFSetField (tiff, TIFFTAG_ICCPROFILE, (guint32) profile->size, profile->data) &&
      TIFFRewriteDirectory (tiff);
  g_clear_pointer (&tiff, TIFFClose);
  return done || fail (error, "the colour profile could not be added");
}

/* An MP4 track ends with the packet that is stored last, which may be a B-frame from before the
 * last picture. That packet gets the last picture's duration, or some players would drop a closing
 * pause. */
static gboolean
flush_video (Video *video, GError **error)
{
  if (!encoder_write (&video->encoder, NULL, error))
    return FALSE;

  AVPacket *last = g_queue_peek_tail (&video->encoder.packets);
  if (last)
    last->duration = MAX (last->duration,
        av_rescale_q (video->last_duration, NANOSECONDS, video->encoder.codec->time_base));
  return TRUE;
}

gboolean
muxer_finish (Muxer *self, gint64 end, GError **error)
{
  /* Before FFmpeg 6, a GIF's last frame would show as long as the one before it. */
  av_opt_set_int (self->file, "final_delay",
      CLAMP (av_rescale (self->video.last_duration, 100, GST_SECOND), 2, G_MAXUINT16),
      AV_OPT_SEARCH_CHILDREN);
  return flush_video (&self->video, error) && write_video (self, error) &&
      (self->has_header || fail (error, "no frame came out of the encoder")) &&
      write_sound (self, end, error) && succeeds (av_write_trailer (self->file), error) &&
      succeeds (avio_closep (&self->file->pb), error) && add_tiff_profile (self, error);
}

void
muxer_clear (Muxer *self)
{
  video_clear (&self->video);
  g_clear_pointer (&self->sounds, g_ptr_array_unref);
  if (self->file)
    avio_closep (&self->file->pb);
  g_clear_pointer (&self->file, avformat_free_context);
}
