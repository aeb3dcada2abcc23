/* All that the effects of one element know of a frame, apart from its pixels. */
#pragma once

#include "inputs/analysers.h"
#include "inputs/boxwatch.h"
#include "inputs/detections.h"
#include "inputs/stage.h"
#include "render/video/video.h"

/* What the groups around an effect pass down to it. */
typedef struct {
  /* The nearest `reference-size` that is set, or 0. */
  gdouble reference_size;
  /* None of the groups has `detect` off. */
  gboolean detects;
  /* All the groups are enabled, due and mixed in. */
  gboolean is_on;
  /* One of them has `roi`. */
  gboolean has_roi;
} GlfxGroupScope;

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
  gboolean wants_stand_ins, has_stand_ins;
  /* The size that downstream has agreed to. */
  gint output_size[GLFX_N_AXES];
  /* The mouse, as shares of the input. It may be beyond. */
  gboolean has_pointer;
  gdouble pointer[GLFX_N_AXES];

  /* These change as the effects are prepared in order. Most are there to find a redaction that
   * would leak. */
  GlfxStage stage;
  const gchar *moved_by;
  /* The boxes on the frame were found before `moved_by` ran. */
  gboolean boxes_are_older;
  guint n_forks;
  GlfxGroupScope scope;
  /* The GlfxImages that show in the frame, where no detector has looked. */
  GPtrArray *pasted;
  /* For the bin's `stats`: whether any effect so far has had boxes, or has been in doubt. */
  gboolean has_boxes, in_doubt;
  /* An effect that moves pixels and was really drawn. */
  const gchar *drawn_mover;
} GlfxFrameContext;

/* Posts @error's message as it is. */
void glfx_post (GstElement *element, GstMessageType type, const GError *error);
