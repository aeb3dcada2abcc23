#include "render.h"

#include <glib/gstdio.h>
#include <gst/video/video.h>

#include "backward.h"
#include "frames.h"
#include "interrupt.h"
#include "output/draft.h"
#include "output/muxer.h"
#include "pipeline.h"
#include "progress.h"
#include "report.h"
#include "review/glides.h"
#include "review/review.h"
#include "review/summary.h"
#include "run.h"

/* The default length of a video that is made from a picture. */
#define STILL_DURATION (5 * GST_SECOND)
/* Effects that remember earlier frames get this much of the video before --start. */
#define LEAD_IN (2 * GST_SECOND)
#define SINK "appsink name=sink sync=false max-buffers=2 enable-last-sample=false"

/* FFmpeg takes rows of any length, which saves repacking them. */
static GstPadProbeReturn
allow_any_layout (GstPad *pad, GstPadProbeInfo *info, gpointer unused)
{
  if (GST_QUERY_TYPE (info->data) != GST_QUERY_ALLOCATION)
    return GST_PAD_PROBE_OK;
  gst_query_add_allocation_meta (info->data, GST_VIDEO_META_API_TYPE, NULL);
  return GST_PAD_PROBE_HANDLED;
}

static gboolean
check_mutes (const Job *job, gint64 end, GError **error)
{
  for (guint i = 0; i < job->mutes->len; i++) {
    if (g_array_index (job->mutes, Span, i).from >= end)
      return fail (error, "'%s' ends before --mute begins", (const gchar *) job->inputs->pdata[0]);
  }
  return TRUE;
}

/* The effects give one frame for each that they are fed, in order. */
static gboolean
encode_all (Run *run, Muxer *muxer, guint *n_frames, GError **error)
{
  const Source *source = run->sources;
  g_autoptr (GstElement) sink = pipeline_get (run->pipeline, "sink");
  g_autoptr (GstCaps) caps = frame_get_caps (muxer->video.model);
  g_auto (Progress) progress = { g_get_monotonic_time () };
  const gint64 last = MIN (source->input.duration, source->end);
  gint64 done = 0;

  g_object_set (sink, "caps", caps, NULL);
  gst_pad_add_probe (
      sink->sinkpads->data, GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM, allow_any_layout, NULL, NULL);
  if (!pipeline_set_state (run->pipeline, GST_STATE_PLAYING, error))
    return FALSE;
  for (gboolean has_ended = FALSE; !has_ended && !*error && interrupt_count () < 2;) {
    g_autoptr (GstSample) sample =
        gst_app_sink_try_pull_sample (GST_APP_SINK (sink), POLL_INTERVAL);
    g_autoptr (AVFrame) fed = sample ? g_async_queue_pop (source->fed) : NULL;

    has_ended = !sample && gst_app_sink_is_eos (GST_APP_SINK (sink));
    pipeline_poll (run->pipeline, 0, error);
    if (!fed || *error || fed->flags & AV_FRAME_FLAG_DISCARD)
      continue;
    if (!muxer_write (muxer, sample, fed, error))
      return blame (error, "write", run->job->output);
    done = fed->pts + FRAME_DURATION (fed) - source->start;
    progress_show (&progress, ++*n_frames, done, last < MAX_TIME ? last - source->start : -1);
  }

  /* Effects that got no frame complain that they hid nothing. The real cause replaces that. */
  if (interrupt_count () > (*n_frames > 0) ||
      (source->has_ended && source->n_frames == 0 && source->start > 0)) {
    g_clear_error (error);
    return interrupt_count () > 0 ? fail (error, "interrupted") : run_check_start (run, error);
  }
  if (*error)
    return FALSE;
  if (!muxer_finish (muxer, interrupt_count () > 0 ? done : source->end - source->start, error))
    return blame (error, "write", run->job->output);
  return interrupt_count () > 0 || source->picks_one || source->end < MAX_TIME ||
      check_mutes (run->job, source->start + MAX (done, muxer->sound_end), error);
}

static gboolean
write_draft (const Job *job, Session *session, const Format *format, const Draft *draft,
    BoxLog *box_log, GError **error)
{
  g_auto (Run) run = { NULL };
  g_auto (Muxer) muxer = { 0 };
  guint n_frames = 0;

  if (!run_open (&run, job, session, FALSE, error) ||
      !check_mutes (job,
          run.sources->input.is_duration_sure ? run.sources->input.duration : G_MAXINT64, error))
    return FALSE;

  Source *source = run.sources;
  const gboolean is_held = source->input.is_picture && job->end == MAX_TIME;
  source->picks_one = format_is_still (format) || (is_held && format->picture_pixels);
  source->end = is_held ? job->start + STILL_DURATION : job->end;
  source->lead_in -= job->needs.remembers && !(source->input.is_picture && source->picks_one)
      ? MIN (job->start, LEAD_IN)
      : 0;
  /* A follower must see the frame in which its box was marked, even if that is before --start. */
  for (guint i = 0; i < job->needs.followers->len; i++)
    source->lead_in = MIN (source->lead_in,
        MAX (g_array_index (job->needs.followers, Follower, i).at - GST_SECOND, 0));
  source->fed = g_async_queue_new_full (frame_free);
  input_settle_gamma (&source->input, g_str_equal (format->encoder, "png"));
  /* Only a still's format can hold a profile. */
  if (!format_is_still (format) && !job->is_lossless &&
      !input_convert_profile (&source->input, NULL, error))
    return FALSE;
  if (!muxer_open (&muxer, job, format, &source->input, draft->path, error))
    return blame (error, "write", job->output);
  source->keeps_fields = muxer.video.keeps_fields;
  if (!run_build (&run, muxer.video.needs_tone_mapping ? TONE_MAPPING SINK : SINK, error))
    return FALSE;
  if (!backward_follow (job, source->lead_in, run.effects, error))
    return FALSE;
  if (job->needs.n_rois > 0)
    box_log_attach (box_log, run.effects, job);

  const gboolean done = encode_all (&run, &muxer, &n_frames, error);
  session->n_frames += n_frames;
  /* The draft goes before the pipeline stops, in case that hangs and the user kills the program. */
  if (!done)
    g_unlink (draft->path);
  else if (interrupt_count () > 0 && !source->picks_one)
    say ("interrupted; '%s' holds the first %u frames", job->output, n_frames);
  return done;
}

gboolean
render (const Job *job, Session *session, GError **error)
{
  const Format *format = format_for_path (job->output, error);
  if (!format)
    return FALSE;
  if (job->keeps_alpha && !format_holds_alpha (format) && !job->is_lossless && !job->encoder)
    return fail (
        error, "--alpha needs a .webm or a .mov, as a %s cannot hold it", format->extension);
  if (job->box_file && job->needs.n_rois == 0)
    return fail (error, "--save-boxes needs an effect with roi, such as roi=face");

  g_auto (BoxLog) box_log = { NULL };
  g_autoptr (Draft) draft = draft_new (job->output, job, error);
  g_autoptr (Draft) boxes = draft && job->box_file ? draft_new (job->box_file, job, error) : NULL;
  if (!draft || (job->box_file && !boxes))
    return FALSE;
  if (boxes && g_str_equal (draft->target, boxes->target))
    return fail (error, "--save-boxes needs another file than OUT");
  if (boxes && format_for_path (job->box_file, NULL))
    return fail (error, "--save-boxes writes CSV, so its name should not be '%s'", job->box_file);

  if (!write_draft (job, session, format, draft, &box_log, error) ||
      (boxes && !glides_save (&box_log, boxes, error)) || !draft_commit (draft, error) ||
      (boxes && !draft_commit (boxes, error)))
    return FALSE;
  if (job->needs.n_rois > 0)
    summary_print (&box_log);
  return !job->review || review_add (job->review, &box_log, session, error);
}
