#include "options.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "camera/serve.h"
#include "inputs/measure.h"
#include "libav.h"
#include "report.h"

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

/* Leaves @time as it is if @text is NULL. */
static gboolean
parse_time (const gchar *option, const gchar *text, gint64 *time, GError **error)
{
  /* Many write a comma for the decimal mark. */
  g_autofree gchar *with_point = text ? g_strdelimit (g_strdup (text), ",", '.') : NULL;
  gdouble seconds;

  if (text && (!glfx_time_parse (with_point, &seconds) || 2 * seconds * GST_SECOND >= MAX_TIME))
    return fail (error, "--%s takes " GLFX_TIME_FORMS ", not '%s'", option, text);
  if (text)
    *time = llround (seconds * GST_SECOND);
  return TRUE;
}

static gboolean
add_mute (Job *job, const gchar *argument, GError **error)
{
  g_auto (GStrv) times = g_strsplit (argument, "-", 2);
  Span span = { 0 };

  if (g_strv_length (times) != 2 || !parse_time ("mute", times[0], &span.from, NULL) ||
      !parse_time ("mute", times[1], &span.to, NULL) || span.to <= span.from)
    return fail (error, "--mute takes FROM-TO, such as 1:02-1:04.5, not '%s'", argument);
  g_array_append_val (job->mutes, span);
  return TRUE;
}

static gboolean
set_size (Job *job, const gchar *text, GError **error)
{
  gchar *rest;

  if (!g_regex_match_simple ("^[1-9]\\d{0,4}[xX][1-9]\\d{0,4}$", text, 0, 0))
    return fail (error, "--size takes WIDTHxHEIGHT, such as 1920x1080, not '%s'", text);
  job->width = g_ascii_strtoll (text, &rest, 10);
  job->height = g_ascii_strtoll (rest + 1, NULL, 10);
  return TRUE;
}

static gboolean
check_encoding (Job *job, GError **error)
{
  for (gchar **option = job->encoder_options; option && *option; option++) {
    if (!strchr (*option, '='))
      return fail (error, "--encoder-option takes KEY=VALUE, not '%s'", *option);
    job->sets_rate |= g_regex_match_simple ("^(b|crf|qp)=", *option, 0, 0);
  }
  if (job->crf && !g_regex_match_simple ("^([1-5]?\\d|6[0-3])(\\.\\d+)?$", job->crf, 0, 0))
    return fail (error, "--crf takes a number from 0 to 63, not '%s'", job->crf);
  /* FFmpeg would take 5m for a two-hundredth, and 5000 for too few bits to show anything. */
  if (job->bitrate &&
      !g_regex_match_simple ("^(?=.*[1-9])(\\d+(\\.\\d+)?[kKM]|\\d{5,})$", job->bitrate, 0, 0))
    return fail (
        error, "--bitrate takes bits a second, such as 800k or 2.5M, not '%s'", job->bitrate);
  return (job->crf || job->sets_rate) + !!job->bitrate + job->is_lossless < 2 ||
      fail (error, "give only one of --crf, --bitrate and --lossless");
}

static gboolean
set_times (Job *job, const gchar *start, const gchar *end, const gchar *duration, GError **error)
{
  if (end && duration)
    return fail (error, "give --end or --duration, not both");
  if (!parse_time ("start", start, &job->start, error) ||
      !parse_time ("end", end, &job->end, error) ||
      !parse_time ("duration", duration, &job->end, error))
    return FALSE;
  job->end += duration ? job->start : 0;
  return job->end > job->start ||
      fail (error, "%s",
          duration ? "--duration must be above 0 seconds" : "--end must be later than --start");
}

static gboolean
read_operands (Options *options, gboolean previews, GError **error)
{
  Job *job = &options->job;
  gchar **operands = options->operands;
  const guint count = operands ? g_strv_length (operands) : 0;

  if (previews ? count != 2 : count < 3)
    return fail (error, "expected %s EFFECTS, with the effects in one pair of quotes",
        previews ? "--preview IN" : "IN OUT");
  g_ptr_array_add (job->inputs, g_strdup (operands[0]));
  job->effects = operands[count - 1];
  job->output = previews ? NULL : operands[count - 2];
  if (job->output && g_str_has_suffix (job->output, G_DIR_SEPARATOR_S)) {
    options->batch = g_new0 (gchar *, count - 1);
    memcpy (options->batch, operands, (count - 2) * sizeof *operands);
  } else if (count > 3) {
    return fail (error,
        "expected IN OUT EFFECTS, or IN... FOLDER/ EFFECTS, with the effects in one pair of "
        "quotes");
  }

  const gboolean writes_files = job->output && !path_is_camera (job->output);
  if (options->page && !writes_files)
    return fail (error, "--review needs a file for OUT");
  if (job->output && !writes_files &&
      (job->encoder || job->encoder_options || job->crf || job->bitrate || job->is_lossless ||
          job->keeps_alpha))
    return fail (error, "a camera is not encoded, so an option for that needs a file for OUT");
  return !job->box_file || (writes_files && !options->batch) ||
      fail (error, "--save-boxes needs one IN and one OUT, which is a file");
}

/* Returns the program and those of its options that affect OUT. */
static GStrv
repeat_options (const gchar *program, const GOptionEntry *entries)
{
  g_autoptr (GStrvBuilder) words = g_strv_builder_new ();

  g_strv_builder_add (words, program);
  for (const GOptionEntry *entry = entries; *entry->long_name; entry++) {
    g_autofree gchar *option = g_strconcat ("--", entry->long_name, NULL);
    const gboolean is_list =
        entry->arg == G_OPTION_ARG_STRING_ARRAY || entry->arg == G_OPTION_ARG_FILENAME_ARRAY;

    if (av_match_name (entry->long_name, "overwrite,review,save-boxes"))
      continue;
    if (entry->arg == G_OPTION_ARG_NONE) {
      if (*(const gboolean *) entry->arg_data)
        g_strv_builder_add (words, option);
      continue;
    }
    for (gchar **value = is_list ? *(GStrv *) entry->arg_data : entry->arg_data; value && *value;
         value = is_list ? value + 1 : NULL)
      g_strv_builder_add_many (words, option, *value, NULL);
  }
  return g_strv_builder_end (words);
}

gboolean
options_parse (Options *options, gint argc, gchar **argv, GError **error)
{
  Job *job = &options->job;
  g_auto (GStrv) layers = NULL, mutes = NULL;
  g_autofree gchar *start = NULL, *end = NULL, *duration = NULL, *size = NULL;
  gboolean previews = FALSE, version = FALSE;
  const GOptionEntry entries[] = {
    { "start", 's', 0, G_OPTION_ARG_STRING, &start,
        "Begin at this time of IN; for a picture, take that frame", "TIME" },
    { "end", 'e', 0, G_OPTION_ARG_STRING, &end, "Stop at this time of IN", "TIME" },
    { "duration", 't', 0, G_OPTION_ARG_STRING, &duration,
        "Stop after this long; a picture otherwise gives 5 seconds", "TIME" },
    { "layer", 'l', 0, G_OPTION_ARG_FILENAME_ARRAY, &layers,
        "Feed the layer @NAME from a video or a picture", "NAME=FILE" },
    { "save-boxes", 0, 0, G_OPTION_ARG_FILENAME, &job->box_file,
        "Write the boxes that roi finds as a box file", "FILE" },
    { "review", 0, 0, G_OPTION_ARG_FILENAME, &options->page,
        "Write a web page on which to check and correct those boxes", "FILE.html" },
    { "alpha", 0, 0, G_OPTION_ARG_NONE, &job->keeps_alpha,
        "Keep transparency, in a .webm or a .mov", NULL },
    { "no-audio", 0, 0, G_OPTION_ARG_NONE, &job->no_audio, "Leave out the audio", NULL },
    { "mute", 0, 0, G_OPTION_ARG_STRING_ARRAY, &mutes, "Silence this span of IN", "FROM-TO" },
    { "keep-tags", 0, 0, G_OPTION_ARG_NONE, &job->keeps_tags,
        "Keep title, artist and date although the effects hide something", NULL },
    { "crf", 0, 0, G_OPTION_ARG_STRING, &job->crf, "Quality; lower is better and larger",
        "NUMBER" },
    { "bitrate", 0, 0, G_OPTION_ARG_STRING, &job->bitrate, "Bits a second, such as 2.5M", "RATE" },
    { "lossless", 0, 0, G_OPTION_ARG_NONE, &job->is_lossless, "Keep every pixel exact", NULL },
    { "encoder", 0, 0, G_OPTION_ARG_STRING, &job->encoder, "Use this encoder of FFmpeg's", "NAME" },
    { "encoder-option", 0, 0, G_OPTION_ARG_STRING_ARRAY, &job->encoder_options,
        "Set one of the encoder's options", "KEY=VALUE" },
    { "overwrite", 'y', 0, G_OPTION_ARG_NONE, &job->overwrite, "Replace OUT if it exists", NULL },
    { "preview", 'p', 0, G_OPTION_ARG_NONE, &previews,
        "Play IN, which may be a camera, in a window", NULL },
    { "size", 0, 0, G_OPTION_ARG_STRING, &size,
        "Ask a camera for this size, not for its best up to 720p", "WIDTHxHEIGHT" },
    { "list", 0, 0, G_OPTION_ARG_NONE, &options->lists, "Name the effects", NULL },
    { "describe", 0, 0, G_OPTION_ARG_FILENAME, &options->described,
        "Give an effect's properties, or a shader's inputs", "NAME|FILE" },
    { "version", 0, 0, G_OPTION_ARG_NONE, &version, "Print the version", NULL },
    { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->operands, NULL, NULL },
    { NULL },
  };
  g_autoptr (GOptionContext) context = g_option_context_new ("IN OUT EFFECTS");

  job->inputs = g_ptr_array_new_with_free_func (g_free);
  job->layer_names = g_ptr_array_new_with_free_func (g_free);
  job->mutes = g_array_new (FALSE, FALSE, sizeof (Span));
  job->end = MAX_TIME;
  g_option_context_set_summary (context,
      "Applies glfx effects to a video or a picture. The extension of OUT picks its format.\n\n"
      "  glfx-render in.mov out.mp4 'blur radius=24 ! vignette'\n"
      "  glfx-render *.jpg hidden/ 'redact roi=face'\n"
      "  glfx-render /dev/video0 pipewire:glfx background");
  g_option_context_set_description (context,
      "TIME is " GLFX_TIME_FORMS ".\n\n"
      "Guides, in docs/ of the source and installed in " GLFX_DOC_DIR ":\n"
      "  hide-people.md   Hide faces, and check the result\n"
      "  screens.md       Hide secrets in a screencast\n"
      "  calls.md         A camera for calls\n"
      "  shaders.md       Run your own shader\n"
      "  render.md        All about this program");
  g_option_context_add_main_entries (context, entries, NULL);
  if (!g_option_context_parse (context, &argc, &argv, error))
    return FALSE;
  if (version) {
    puts ("glfx-render " GLFX_VERSION);
    exit (EXIT_SUCCESS);
  }
  if (options->lists || options->described)
    return !options->operands || fail (error, "--list and --describe take no IN or OUT");

  options->repeated = repeat_options (argv[0], entries);

  gboolean good = read_operands (options, previews, error);
  for (gchar **layer = layers; good && layer && *layer; layer++)
    good = add_layer (job, *layer, error);
  for (gchar **mute = mutes; good && mute && *mute; mute++)
    good = add_mute (job, *mute, error);
  return good && (!size || set_size (job, size, error)) &&
      set_times (job, start, end, duration, error) && check_encoding (job, error);
}

void
options_clear (Options *options)
{
  g_ptr_array_unref (options->job.inputs);
  g_ptr_array_unref (options->job.layer_names);
  needs_clear (&options->job.needs);
  g_array_unref (options->job.mutes);
  g_free (options->job.box_file);
  g_free (options->job.encoder);
  g_free (options->job.crf);
  g_free (options->job.bitrate);
  g_strfreev (options->job.encoder_options);
  g_free (options->batch);
  g_free (options->described);
  g_free (options->page);
  g_strfreev (options->repeated);
  g_strfreev (options->operands);
}
