#include "input/demuxer.h"

#include "report.h"

/* In formats whose clock may be reset, such as MPEG-TS, a larger step in time is taken for a reset.
 * The limits are those of the ffmpeg program. */
#define LONGEST_STEP (10 * GST_SECOND)
#define LONGEST_STEP_BACK (GST_SECOND / 10)
/* Decoding starts this much early, because decoding times run ahead of presentation times, and
 * sound decoders need a moment to settle. */
#define KEYFRAME_MARGIN GST_SECOND
/* The flag for lost data comes up to this many packets before the gap. */
#define SUSPECT_PACKETS 3

gboolean
demuxer_is_one_of (const Demuxer *self, const gchar *names)
{
  return av_match_list (self->file->iformat->name, names, ',');
}

static void
choose_video (Demuxer *self)
{
  for (guint i = 0; i < self->file->nb_streams; i++) {
    AVStream *stream = self->file->streams[i];

    if (stream->codecpar->codec_type == AVMEDIA_TYPE_VIDEO &&
        !(stream->disposition & AV_DISPOSITION_ATTACHED_PIC) &&
        (!self->stream ||
            stream->disposition & ~self->stream->disposition & AV_DISPOSITION_DEFAULT))
      self->stream = stream;
  }
}

/* The prefix and the options keep FFmpeg from taking a file's name for a URL, or for the pattern of
 * an image sequence. */
static int
open_header (Demuxer *self, const gchar *path)
{
  g_autofree gchar *url = g_strconcat ("file:", path, NULL);
  AVDictionary *options = NULL;

  *self = (Demuxer){ path, .next_times = g_array_new (FALSE, TRUE, sizeof (gint64)) };
  av_dict_parse_string (
      &options, "protocol_whitelist=file:pattern_type=none:scan_all_pmts=1", "=", ":", 0);
  const int code = avformat_open_input (&self->file, url, NULL, &options);
  av_dict_free (&options);
  return code;
}

gboolean
demuxer_open (Demuxer *self, const gchar *path, GError **error)
{
  if (!succeeds (open_header (self, path), error) ||
      !succeeds (avformat_find_stream_info (self->file, NULL), error)) {
    g_prefix_error (error, "it is truncated, or no video or picture: ");
    return FALSE;
  }
  choose_video (self);
  if (self->file->start_time != AV_NOPTS_VALUE)
    self->offset = -self->file->start_time * GST_USECOND;
  return TRUE;
}

/* Converts the packet's times to nanoseconds from the start of the file, and closes the jumps where
 * two recordings were joined. All tracks share one offset, so that they stay in step. Returns the
 * gap since the end of the track's previous packet. */
static gint64
set_times (Demuxer *self, AVPacket *packet)
{
  const AVStream *stream = self->file->streams[packet->stream_index];
  const enum AVMediaType type = stream->codecpar->codec_type;
  gint64 step = 0;

  /* AVI has only decoding times, by which B-frames would make the video lag behind its sound. */
  if (demuxer_is_one_of (self, "avi") && stream->codecpar->video_delay > 0) {
    packet->dts -= stream->codecpar->video_delay * packet->duration;
    packet->pts = AV_NOPTS_VALUE;
  }
  av_packet_rescale_ts (packet, stream->time_base, NANOSECONDS);
  if (packet->dts != AV_NOPTS_VALUE && (type == AVMEDIA_TYPE_VIDEO || type == AVMEDIA_TYPE_AUDIO)) {
    g_array_set_size (self->next_times, self->file->nb_streams);
    gint64 *next = &g_array_index (self->next_times, gint64, packet->stream_index);

    step = packet->dts + self->offset - *next;
    if (self->file->iformat->flags & AVFMT_TS_DISCONT && *next != 0 &&
        (step > LONGEST_STEP || step + packet->duration < -LONGEST_STEP_BACK))
      self->offset -= step;
    packet->dts += self->offset;
    *next = packet->dts + packet->duration;
  }
  if (packet->pts != AV_NOPTS_VALUE)
    packet->pts += self->offset;
  return step;
}

static gboolean
indexes_more_than_the_file (const Demuxer *self)
{
  const AVIndexEntry *last =
      avformat_index_get_entry (self->stream, avformat_index_get_entries_count (self->stream) - 1);

  return last && last->pos + last->size > avio_size (self->file->pb);
}

static AVPacket *
read_packet (Demuxer *self)
{
  for (;;) {
    g_autoptr (AVPacket) packet = av_packet_alloc ();
    const int code = av_read_frame (self->file, packet);
    g_autofree gchar *complaint = take_complaint ();
    const gboolean is_flagged = packet->flags & AV_PKT_FLAG_CORRUPT,
                   is_stream = demuxer_is_one_of (self, "mpegts");
    const gboolean is_cut_short = (is_flagged && !is_stream) ||
        (complaint && strstr (complaint, "ended prematurely")) ||
        (code < 0 && indexes_more_than_the_file (self));

    self->is_cut_short |= is_cut_short;
    self->is_damaged |= complaint || is_cut_short || (code < 0 && code != AVERROR_EOF);
    if (code < 0)
      return NULL;

    const gint64 gap = set_times (self, packet);
    if (packet->stream_index != self->stream->index || packet->size == 0)
      continue;
    /* A transport stream also flags the harmless joins of its segments, but those leave no gap. */
    self->n_suspect = is_flagged ? SUSPECT_PACKETS : self->n_suspect - (self->n_suspect > 0);
    self->is_damaged |= self->n_suspect > 0 && packet->duration > 0 && gap > packet->duration / 2 &&
        gap < LONGEST_STEP;
    return g_steal_pointer (&packet);
  }
}

void
demuxer_start (Demuxer *self, gint index, gint64 from)
{
  self->stream = self->file->streams[index];
  if (!(self->file->iformat->flags & AVFMT_TS_DISCONT)) {
    for (gint i = 0; i < (gint) self->file->nb_streams; i++)
      self->file->streams[i]->discard = i == index ? AVDISCARD_DEFAULT : AVDISCARD_ALL;
  }
  if ((from -= KEYFRAME_MARGIN) <= 0)
    return;

  /* Only MP4 and Matroska seek to a keyframe and keep its time. Other formats are read from the
   * start, and the packets since the last keyframe are kept. */
  if (demuxer_is_one_of (self, "mov,matroska"))
    av_seek_frame (self->file, index,
        av_rescale_q (from - self->offset, NANOSECONDS, self->stream->time_base),
        AVSEEK_FLAG_BACKWARD);
  for (AVPacket *packet; (packet = read_packet (self));) {
    const gint64 time = MAX (packet->dts, packet->pts);
    const gboolean is_far_enough = time == AV_NOPTS_VALUE || time > from;

    if (!is_far_enough && packet->flags & AV_PKT_FLAG_KEY)
      g_queue_clear_full (&self->held, packet_free);
    g_queue_push_tail (&self->held, packet);
    if (is_far_enough)
      break;
  }
  self->is_damaged = FALSE;
}

AVPacket *
demuxer_read (Demuxer *self)
{
  return self->held.head ? g_queue_pop_head (&self->held) : read_packet (self);
}

void
demuxer_clear (Demuxer *self)
{
  avformat_close_input (&self->file);
  g_clear_pointer (&self->next_times, g_array_unref);
  g_queue_clear_full (&self->held, packet_free);
}

gboolean
demuxer_is_truncated (const gchar *path)
{
  g_auto (Demuxer) self = { NULL };

  if (open_header (&self, path) >= 0)
    choose_video (&self);
  /* The header of a fragmented MP4 counts only the frames before its first fragment. */
  if (!self.stream ||
      (demuxer_is_one_of (&self, "matroska")
              ? self.file->duration <= 0
              : self.stream->nb_frames < MAX (avformat_index_get_entries_count (self.stream), 1)))
    return FALSE;
  av_seek_frame (self.file, self.stream->index, G_MAXINT64 / 4, AVSEEK_FLAG_BACKWARD);
  for (AVPacket *packet; (packet = read_packet (&self));)
    packet_free (packet);
  return self.is_cut_short;
}
