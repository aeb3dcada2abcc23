/* Notices that frames have stopped coming to a pad.
 *
 * An element that holds frames back can deadlock a pipeline: another branch fills its queue while
 * it waits for them, and so stops the source. Letting them go is the only way out. */
#pragma once

#include <gst/gst.h>

typedef struct GlfxWatchdog GlfxWatchdog;

/* After three seconds without a frame, @starved is called with the pad's element, from another
 * thread that holds the stream lock. */
GlfxWatchdog *glfx_watchdog_new (GstPad *sink_pad, void (*starved) (GstElement *element));
/* Call it while the pad is inactive. */
void glfx_watchdog_free (GlfxWatchdog *self);

void glfx_watchdog_feed (GlfxWatchdog *self);
