#include "skip.h"

#include <gst/video/video.h>

#include "timing.h"

typedef struct {
  GstClockTimeDiff until;
  /* From the last keyframe on. */
  GQueue packets;
  gboolean is_releasing, has_deltas;
} Skip;

static void
forget (Skip *skip)
{
  g_queue_clear_full (&skip->packets, (GDestroyNotify) gst_buffer_unref);
}

static void
skip_free (gpointer skip)
{
  forget (skip);
  g_free (skip);
}

static void
release (Skip *skip, GstPad *pad)
{
  skip->is_releasing = TRUE;
  while (skip->packets.length > 0)
    gst_pad_chain (pad, g_queue_pop_head (&skip->packets));
  skip->is_releasing = FALSE;
}

static GstPadProbeReturn
hold (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  Skip *skip = data;

  if (skip->is_releasing)
    return GST_PAD_PROBE_OK;
  if (GST_IS_EVENT (info->data)) {
    const GstEventType type = GST_EVENT_TYPE (info->data);

    if (type == GST_EVENT_EOS || type == GST_EVENT_CAPS || type == GST_EVENT_SEGMENT)
      release (skip, pad);
    return GST_PAD_PROBE_OK;
  }

  GstBuffer *packet = info->data;
  const gboolean is_delta = GST_BUFFER_FLAG_IS_SET (packet, GST_BUFFER_FLAG_DELTA_UNIT);

  skip->has_deltas |= is_delta;
  /* A decoder must see all packets if it counts its way to their times, or if the demuxer marks
   * none as needing others, as with VP8 in Ogg. */
  if (!GST_BUFFER_PTS_IS_VALID (packet) || (skip->packets.length > 0 && !skip->has_deltas) ||
      timing_get_running_time (pad, packet->pts, FALSE) >= skip->until) {
    release (skip, pad);
    return GST_PAD_PROBE_REMOVE;
  }
  if (!is_delta)
    forget (skip);
  g_queue_push_tail (&skip->packets, packet);
  return GST_PAD_PROBE_HANDLED;
}

void
skip_decoding (GstPad *pad, GstClockTimeDiff until)
{
  g_autoptr (GstPad) source = gst_ghost_pad_get_target (GST_GHOST_PAD (pad));

  if (GST_IS_VIDEO_DECODER (GST_PAD_PARENT (source)))
    gst_pad_add_probe (GST_VIDEO_DECODER_SINK_PAD (GST_PAD_PARENT (source)),
        GST_PAD_PROBE_TYPE_BUFFER | GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM, hold,
        g_memdup2 (&(Skip){ until }, sizeof (Skip)), skip_free);
}
