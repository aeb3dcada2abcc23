/* Lets only the frames from `start` to `end` through, counts them, and ends all tracks at one time,
 * as if the file did. */
#pragma once

#include <gst/gst.h>

typedef struct {
  /* In the input's time. Effects with a memory get the frames from `lead_in` on. */
  GstClockTime lead_in, start;
  _Atomic GstClockTime end; /* May be lowered at any moment. */
  /* Only the frame that shows at `start` is wanted. */
  gboolean picks_one;

  _Atomic GstClockTime position;
  _Atomic guint frames;
  _Atomic gboolean has_ended;
} Cutter;

/* @source leads into the effects, and @result out of them. After @result, and on the @audio pads,
 * time begins at `start`. The first frame from `start` on passes whatever `end` is. */
void cutter_attach (Cutter *cutter, GstPad *source, GstPad *result, const GList *audio);

/* Audio is read minutes ahead of slow video, and waits at the muxer. This cuts it there too. */
void cutter_attach_muxer (Cutter *cutter, GstElement *muxer);
