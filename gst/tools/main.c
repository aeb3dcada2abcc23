/* glfx-render: applies effects to videos and pictures. */
#include <gst/pbutils/pbutils.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "batch.h"
#include "compat/media.h"
#include "describe.h"
#include "interrupt.h"
#include "options.h"

#define EXIT_USAGE 2

static gboolean
render_all (const Options *options, GError **error)
{
  const gint64 start = g_get_monotonic_time ();
  g_auto (Session) session = { NULL };

  mend_ranks ();
  interrupt_catch ();
  if (!(options->batch ? batch_render (&options->job, options->batch, &session, error)
                       : render (&options->job, &session, error)))
    return FALSE;
  if (isatty (STDERR_FILENO) && session.renderer)
    fprintf (stderr, "glfx-render: %u %s in %.1f s, drawn by %s\n", session.n_frames,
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
  if (!options_parse (&options, argc, argv, &error)) {
    fprintf (stderr, "glfx-render: %s; see --help\n", error->message);
    return EXIT_USAGE;
  }

  gst_init (NULL, NULL);
  gst_pb_utils_init ();

  const gboolean done = options.lists ? describe_all (&error)
      : options.described             ? describe (options.described, &error)
                                      : render_all (&options, &error);
  /* Not g_printerr, which would spoil file names that the locale cannot spell. */
  if (!done)
    fprintf (stderr, "glfx-render: %s\n", error->message);
  interrupt_pass_on ();
  return done ? EXIT_SUCCESS : EXIT_FAILURE;
}
