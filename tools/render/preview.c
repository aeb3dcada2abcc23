#include "preview.h"

#include <gio/gio.h>

#include "interrupt.h"
#include "output/sound.h"
#include "pipeline.h"
#include "report.h"
#include "run.h"

#define SPEAKER                                                                                  \
  " appsrc name=sound caps=audio/x-raw,format=S16LE,layout=interleaved,channels=2,rate=48000 ! " \
  "audioconvert ! audioresample ! autoaudiosink"

typedef struct {
  const Job *job;
  gint index;
  Sound *sound;
} Speaker;

static void
feed_speaker (GstAppSrc *appsrc, guint length, gpointer data)
{
  static const Format raw = {
    .copied_sound = "", .sound_encoder = "pcm_s16le", .lossless_sound_encoder = "pcm_s16le"
  };
  Speaker *self = data;
  g_autoptr (GError) error = NULL;

  if (!self->sound)
    self->sound = sound_new (self->job, &raw, self->index, &error);

  AVPacket *packet = self->sound && sound_refill (self->sound, &error)
      ? g_queue_pop_head (&self->sound->encoder.packets)
      : NULL;
  if (!packet) {
    gst_app_src_end_of_stream (appsrc);
    return;
  }

  GstBuffer *buffer = gst_buffer_new_wrapped_full (
      0, packet->data, packet->size, 0, packet->size, packet, packet_free);
  buffer->pts = av_rescale_q (packet->pts, self->sound->time_base, NANOSECONDS);
  gst_app_src_push_buffer (appsrc, buffer);
}

static gboolean
rewind_speaker (GstAppSrc *appsrc, guint64 time, gpointer data)
{
  Speaker *self = data;

  g_clear_pointer (&self->sound, sound_free);
  return TRUE;
}

static gboolean
loop (Run *run, Speaker *speaker, GError **error)
{
  const Job *job = run->job;
  AVFormatContext *file = run->sources->input.decoder.demuxer.file;

  speaker->index =
      file && !job->no_audio ? av_find_best_stream (file, AVMEDIA_TYPE_AUDIO, -1, -1, NULL, 0) : -1;
  /* GL would otherwise draw where nobody sees it. */
  if (!g_getenv ("DISPLAY") && !g_getenv ("WAYLAND_DISPLAY"))
    return fail (error, "--preview needs a display, and there is neither X11 nor Wayland");
  if (!run_build (run, speaker->index >= 0 ? "glimagesink" SPEAKER : "glimagesink", error))
    return FALSE;

  g_autoptr (GstElement) sound = pipeline_get (run->pipeline, "sound");
  if (sound)
    pipeline_feed (sound, feed_speaker, rewind_speaker, speaker);
  run_play_in_time (run, error);
  while (interrupt_count () == 0 && !*error)
    run_poll_in_a_loop (run, POLL_INTERVAL, error);
  if (g_error_matches (*error, G_IO_ERROR, G_IO_ERROR_CLOSED))
    g_clear_error (error);
  return !*error;
}

gboolean
preview (const Job *job, Session *session, GError **error)
{
  Speaker speaker = { job };
  Run run;
  const gboolean done = run_open (&run, job, session, TRUE, error) && loop (&run, &speaker, error);

  run_clear (&run);
  g_clear_pointer (&speaker.sound, sound_free);
  return done;
}
