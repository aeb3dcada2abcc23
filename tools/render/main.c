/* glfx-render: applies effects to videos and pictures. */
#include <locale.h>
#include <stdlib.h>
#include <unistd.h>

#include "batch.h"
#include "camera/serve.h"
#include "describe.h"
#include "interrupt.h"
#include "libav.h"
#include "options.h"
#include "preview.h"
#include "report.h"
#include "review/review.h"

#define EXIT_USAGE 2

static gboolean
render_all (Options *options, GError **error)
{
  const gint64 start = g_get_monotonic_time ();
  Job *job = &options->job;
  g_auto (Session) session = { NULL };

  interrupt_catch ();
  if (!effects_inspect (job->effects, &job->needs, &session, error))
    return FALSE;
  job->needs.hides |= job->mutes->len > 0;
  if (!job->output)
    return preview (job, &session, error);
  if (path_is_camera (job->output))
    return serve (job, &session, error);

  g_autoptr (Review) review = options->page ? review_new (options, error) : NULL;
  if (options->page && !review)
    return FALSE;
  job->review = review;

  const gboolean done = options->batch ? batch_render (job, options->batch, &session, error)
                                       : render (job, &session, error);
  /* The files of a batch that have not failed are still worth checking. */
  if ((review && !review_finish (review, done ? error : NULL)) || !done)
    return FALSE;
  if (isatty (STDERR_FILENO) && session.renderer)
    say ("%u %s in %.1f s, drawn by %s", session.n_frames,
        session.n_frames == 1 ? "frame" : "frames",
        (gdouble) (g_get_monotonic_time () - start) / G_TIME_SPAN_SECOND, session.renderer);
  return TRUE;
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;
  g_auto (Options) options = { 0 };

  setlocale (LC_ALL, "");
  /* FFmpeg reads its options and filters with strtod(). */
  setlocale (LC_NUMERIC, "C");
  /* The encoder SVT-AV1 has a log of its own. This leaves only its errors. */
  g_setenv ("SVT_LOG", "1", FALSE);
  if (!options_parse (&options, argc, argv, &error)) {
    say ("%s; see --help", error->message);
    return EXIT_USAGE;
  }

  /* Later versions of GStreamer prefer GLES, in which the effects have at most 10 bits. */
  if (options.job.is_lossless)
    g_setenv ("GST_GL_API", "opengl3", FALSE);
  gst_init (NULL, NULL);
  av_log_set_callback (note_complaint);

  const gboolean done = options.lists ? describe_all (&error)
      : options.described             ? describe (options.described, &error)
                                      : render_all (&options, &error);
  if (!done)
    say ("%s", error->message);
  interrupt_pass_on ();
  /* GStreamer does not join a GL context's thread, and that crashes if it ends while libEGL's exit
   * handler runs. */
  _Exit (fflush (stdout) == 0 && done ? EXIT_SUCCESS : EXIT_FAILURE);
}
