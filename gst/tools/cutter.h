/* Counts the frames that go in, and ends all tracks at one time, as if the file did. */
#pragma once

#include <gst/gst.h>

typedef struct {
  _Atomic GstClockTime end; /* In running time; may be lowered at any moment. */
  _Atomic GstClockTime position;
  _Atomic guint frames;
  GstPad *video;
} Cutter;

/* The first frame passes whatever `end` is. */
void cutter_attach (Cutter *cutter, GstPad *video, const GList *audio);

/* Audio is read minutes ahead of slow video, and waits at the muxer. This cuts it there too. */
void cutter_attach_muxer (Cutter *cutter, GstElement *muxer);
