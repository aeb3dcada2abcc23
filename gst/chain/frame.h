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
  /* The size of the block of pixels that shared one chroma sample in the source's format. */
  gint chroma_block[GLFX_N_AXES];
  /* The frame, while it is being drawn. */
  const GlfxVideo *video;

  /* The stream time in nanoseconds, the same in seconds, and the seconds for which the frame
   * shows. */
  GstClockTime timestamp;
  gdouble time;
  GlfxInterval interval;
  GstClockTime running_time;
  /* Changes with each flush, so that history can be dropped. */
  guint epoch;

  /* The element is in a glfxbin, so a frame lacks a mark only while its analyser starts. */
  gboolean is_analysed;
  /* The analysers that the bin runs. No element in between can lose their boxes. */
  GlfxAnalyserSet analysers;
  GlfxDetections *detections;
  GlfxBoxWatch *box_watch;
  /* The frame was already on its way when the box watch began, so it may have lost boxes unseen. */
  gboolean unwatched;
  /* The first frame is rehearsed with stand-ins for boxes that may come later, so that their
   * shaders are compiled before the stream runs. */
  gboolean wants_stand_ins;
  /* The size that downstream has agreed to. */
  gint output_size[GLFX_N_AXES];
  /* The mouse, as fractions of the input frame. It may lie outside 0 to 1. */
  gboolean has_pointer;
  gdouble pointer[GLFX_N_AXES];
} GlfxFrameContext;

/* Forgets the earlier frames, as at the start of a stream or after a flush. */
void glfx_frame_context_flush (GlfxFrameContext *frame);

/* Moves on to @buffer, and notes its times and its detections. @source_format is the format that
 * it had before any glfxbin repacked it. */
void glfx_frame_context_advance (GlfxFrameContext *frame, GstBuffer *buffer,
    const GstSegment *segment, const GstVideoFormatInfo *source_format);
