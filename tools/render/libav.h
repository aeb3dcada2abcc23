/* FFmpeg's libraries, made to look the same from version 5.1 on. */
#pragma once

#include <gst/gst.h>
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/avstring.h>
#include <libavutil/opt.h>
#include <libavutil/pixdesc.h>

/* Times are in GStreamer's unit everywhere between a demuxer and an encoder. */
#define NANOSECONDS ((AVRational){ 1, GST_SECOND })

#if LIBAVCODEC_VERSION_MAJOR < 61
#define FRAME_DURATION(frame) ((frame)->pkt_duration)
#define FRAME_IS_INTERLACED(frame) ((frame)->interlaced_frame)
#define FRAME_IS_TOP_FIRST(frame) ((frame)->top_field_first)
#define FRAME_COPY_FIELDS(to, from)                   \
  ((to)->interlaced_frame = (from)->interlaced_frame, \
      (to)->top_field_first = (from)->top_field_first)
#define STREAM_SIDE_DATA(stream) (stream)->side_data, (stream)->nb_side_data
#define STREAM_ADD_SIDE_DATA av_stream_add_side_data
#else
#define FRAME_DURATION(frame) ((frame)->duration)
#define FRAME_IS_INTERLACED(frame) ((frame)->flags & AV_FRAME_FLAG_INTERLACED)
#define FRAME_IS_TOP_FIRST(frame) ((frame)->flags & AV_FRAME_FLAG_TOP_FIELD_FIRST)
#define FRAME_COPY_FIELDS(to, from) \
  ((to)->flags |= FRAME_IS_INTERLACED (from) | FRAME_IS_TOP_FIRST (from))
#define STREAM_SIDE_DATA(stream) \
  (stream)->codecpar->coded_side_data, (stream)->codecpar->nb_coded_side_data
#define STREAM_ADD_SIDE_DATA(stream, ...)                        \
  av_packet_side_data_add (&(stream)->codecpar->coded_side_data, \
      &(stream)->codecpar->nb_coded_side_data, __VA_ARGS__, 0)
#endif

static inline void
frame_free (gpointer frame)
{
  av_frame_free (&(AVFrame *){ frame });
}

static inline void
packet_free (gpointer packet)
{
  av_packet_free (&(AVPacket *){ packet });
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AVFrame, frame_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (AVPacket, packet_free)
