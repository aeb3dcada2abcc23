/* All that the effects of one element know of a frame, apart from its pixels. */
#pragma once

#include "inputs/analysers.h"
#include "inputs/boxwatch.h"
#include "inputs/detections.h"
#include "render/video/video.h"

typedef struct {
  /* The element in the pipeline, which posts the messages of the effects inside it. */
  GstElement *element;
  GstBuffer *buffer;
  const GstVideoInfo *info;
  /* The pixels that shared a chroma sample when the frame came. */
  gint chroma_block[GLFX_N_AXES];
  /* The frame, while it is being drawn. */
  const GlfxVideo *video;

  /* Stream time. */
  GstClockTime timestamp;
  gdouble time;
  GlfxInterval interval;
  GstClockTime running_time;
  /* Changes with each flush, so that history can be dropped. */
  guint epoch;

  /* The element is in a glfxbin, so a frame lacks a mark only while its analyser starts. */
  gboolean is_analysed;
  /* Those that the bin runs. Nothing can lose their boxes on the way. */
  GlfxAnalyserSet analysers;
  GlfxDetections *detections;
  GlfxBoxWatch *box_watch;
  /* The frame may have lost boxes before the watch began. */
  gboolean unwatched;
  /* The first frame is rehearsed with stand-ins for boxes that may come later, so that their
   * shaders are compiled before the stream runs. */
  gboolean wants_stand_ins;
  /* The size that downstream has agreed to. */
  gint output_size[GLFX_N_AXES];
  /* The mouse, as shares of the input. It may be beyond. */
  gboolean has_pointer;
  gdouble pointer[GLFX_N_AXES];
} GlfxFrameContext;

/* Forgets the earlier frames, as at the start of a stream or after a flush. */
void glfx_frame_context_flush (GlfxFrameContext *frame);

/* Moves on to @buffer, and notes its times and its detections. @source_format is the format that
 * it had before any glfxbin repacked it. */
void glfx_frame_context_advance (GlfxFrameContext *frame, GstBuffer *buffer,
    const GstSegment *segment, const GstVideoFormatInfo *source_format);
