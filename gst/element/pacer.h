/* Keeps video flowing to a sink that shows frames by the clock, when an element is too slow for
 * its frame rate. Such a sink drops whatever comes over a frame late, so two things are needed:
 *
 * - On live video, the element's processing time is reported as latency. Without that, even the
 *   freshest frame would be late.
 * - Frames that would still come late are skipped before any work is done on them.
 *   GstBaseTransform skips only those that are late already, which leaves no time to process one.
 *
 * Nothing changes until a sink has reported that a frame was late. */
#pragma once

#include <gst/base/base.h>

typedef struct GlfxPacer GlfxPacer;

/* Watches the pads of @element, which owns the result. It acts only while `qos` is on. */
GlfxPacer *glfx_pacer_attach (GstBaseTransform *element);

/* Whether the time that a frame takes is being reported as latency. The element must then wait for
 * the GPU to finish, or that time would be too short. */
gboolean glfx_pacer_is_timing (GlfxPacer *pacer);
