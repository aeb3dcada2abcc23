/* glfx-render: applies effects to a video or a picture. This file reads the command line. */
#include <gst/pbutils/pbutils.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>

#include "interrupt.h"
#include "pipeline.h"
#include "render.h"

#define EXIT_USAGE 2
#define MAX_SECONDS 1e9

static gboolean
add_layer (Job *job, const gchar *argument, GError **error)
{
  g_auto (GStrv) parts = g_strsplit (argument, "=", 2);

  if (g_strv_length (parts) != 2 || !*parts[0] || !*parts[1])
    return fail (error, "--layer takes NAME=FILE, not '%s'", argument);
  if (g_ptr_array_find_with_equal_func (job->layer_names, parts[0], g_str_equal, NULL))
    return fail (error, "the layer '%s' is given twice", parts[0]);
  g_ptr_array_add (job->layer_names, g_strdup (parts[0]));
  g_ptr_array_add (job->inputs, g_strdup (parts[1]));
  return TRUE;
}

static gboolean
set_duration (Job *job, const gchar *argument, GError **error)
{
  gchar *end;
  gdouble seconds = g_strtod (argument, &end);

  if (*end || !(seconds > 0 && seconds < MAX_SECONDS))
    return fail (error, "--duration takes a number of seconds above 0, not '%s'", argument);
  job->duration = seconds * GST_SECOND;
  return TRUE;
}

static gboolean
parse_arguments (Job *job, gint argc, gchar **argv, GError **error)
{
  g_auto (GStrv) layers = NULL;
  g_autofree gchar *duration = NULL;
  gboolean version = FALSE;
  const GOptionEntry entries[] = {
    { "layer", 'l', 0, G_OPTION_ARG_FILENAME_ARRAY, &layers,
        "Feed the layer @NAME from a video or a picture", "NAME=FILE" },
    { "duration", 't', 0, G_OPTION_ARG_STRING, &duration,
        "Stop after this long; a picture otherwise gives 5 seconds", "SECONDS" },
    { "save-boxes", 0, 0, G_OPTION_ARG_FILENAME, &job->box_file,
        "Write the faces that roi=face finds as a box file", "FILE" },
    { "no-audio", 0, 0, G_OPTION_ARG_NONE, &job->no_audio, "Leave out the audio", NULL },
    { "overwrite", 'y', 0, G_OPTION_ARG_NONE, &job->overwrite, "Replace OUT if it exists", NULL },
    { "version", 0, 0, G_OPTION_ARG_NONE, &version, "Print the version", NULL },
    { NULL },
  };
  g_autoptr (GOptionContext) context = g_option_context_new ("IN OUT EFFECTS");

  g_option_context_set_summary (context,
      "Applies glfx effects to a video or a picture. The extension of OUT picks its format.\n\n"
      "  glfx-render in.mov out.mp4 'blur radius=24 ! vignette'");
  g_option_context_add_main_entries (context, entries, NULL);
  if (!g_option_context_parse (context, &argc, &argv, error))
    return FALSE;
  if (version) {
    puts ("glfx-render " VERSION);
    exit (EXIT_SUCCESS);
  }

  /* GLib leaves the "--" in when a name that starts with a dash follows it. */
  const gchar *operands[3];
  gsize count = 0;
  for (gint i = 1; i < argc; i++) {
    if (!g_str_equal (argv[i], "--") && count++ < G_N_ELEMENTS (operands))
      operands[count - 1] = argv[i];
  }
  if (count != G_N_ELEMENTS (operands))
    return fail (error, "expected IN OUT EFFECTS, with the effects in one pair of quotes");
  g_ptr_array_add (job->inputs, g_strdup (operands[0]));
  job->output = operands[1];
  job->effects = operands[2];

  for (gchar **layer = layers; layer && *layer; layer++) {
    if (!add_layer (job, *layer, error))
      return FALSE;
  }
  return !duration || set_duration (job, duration, error);
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GPtrArray) inputs = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GPtrArray) layer_names = g_ptr_array_new_with_free_func (g_free);
  Job job = { .inputs = inputs, .layer_names = layer_names, .duration = GST_CLOCK_TIME_NONE };

  setlocale (LC_ALL, "");
  if (!parse_arguments (&job, argc, argv, &error)) {
    fprintf (stderr, "glfx-render: %s; see --help\n", error->message);
    return EXIT_USAGE;
  }

  gst_init (NULL, NULL);
  gst_pb_utils_init ();
  interrupt_catch ();
  /* Not g_printerr, which would spoil file names that the locale cannot spell. */
  if (!render (&job, &error))
    fprintf (stderr, "glfx-render: %s\n", error->message);
  g_free (job.box_file);
  interrupt_pass_on ();
  return error ? EXIT_FAILURE : EXIT_SUCCESS;
}
