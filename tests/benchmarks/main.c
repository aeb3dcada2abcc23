/* Prints each case's time as a ratio to its unit, beside its limit. The cases take turns, so that
 * a change in the machine's load falls on all alike. */

#include <locale.h>
#include <stdlib.h>

#include "cases.h"
#include "runner.h"

/* Coloured rings that get finer toward the edges, so no renderer finds a flat area to skip. */
#define DETAILED_PICTURE "videotestsrc num-buffers=1 pattern=chroma-zone-plate kx2=400 ky2=400"

typedef struct {
  const BenchCase *bench_case;
  BenchRunner *runner;
} Entry;

static void
clear_entry (gpointer data)
{
  Entry *entry = data;

  bench_runner_free (entry->runner);
}

static BenchRunner *
find_runner (GArray *entries, const BenchCase *bench_case)
{
  for (guint i = 0; i < entries->len; i++) {
    const Entry *entry = &g_array_index (entries, Entry, i);
    if (entry->bench_case == bench_case)
      return entry->runner;
  }
  return NULL;
}

/* Starts a case, after the one that it is measured against. */
static gboolean
start_case (GArray *entries, const BenchCase *bench_case, GstGLContext *context, GError **error)
{
  const BenchCase *unit = bench_case_get_unit (bench_case);

  if (find_runner (entries, bench_case))
    return TRUE;
  if (unit != bench_case && !start_case (entries, unit, context, error))
    return FALSE;

  g_autofree gchar *source =
      g_strconcat (DETAILED_PICTURE " ! ", bench_case_get_input (bench_case), NULL);
  const Entry entry = { bench_case,
    bench_runner_new (source, bench_case->launch, bench_case->n_boxes, context, error) };
  if (!entry.runner) {
    g_prefix_error (error, "%s: ", bench_case->label);
    return FALSE;
  }
  g_array_append_val (entries, entry);
  return TRUE;
}

static gboolean
start_cases (GArray *entries, const gchar *filter, GstGLContext *context, GError **error)
{
  for (gsize i = 0; i < bench_n_cases; i++) {
    const BenchCase *bench_case = &bench_cases[i];
    if (strstr (bench_case->label, filter) && !start_case (entries, bench_case, context, error))
      return FALSE;
  }
  if (entries->len == 0)
    g_set_error (error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, "No label holds \"%s\"", filter);
  return entries->len > 0;
}

static gboolean
run_rounds (GArray *entries, gint rounds, GError **error)
{
  for (gint round = 0; round < rounds; round++) {
    for (guint i = 0; i < entries->len; i++) {
      const Entry *entry = &g_array_index (entries, Entry, i);
      if (!bench_runner_run_round (entry->runner, error)) {
        g_prefix_error (error, "%s: ", entry->bench_case->label);
        return FALSE;
      }
    }
  }
  return TRUE;
}

/* Returns whether the case is within its limits. */
static gboolean
print_result (GArray *entries, const Entry *entry)
{
  const BenchCase *bench_case = entry->bench_case;
  const BenchCase *unit = bench_case_get_unit (bench_case);
  const gdouble ms = bench_runner_get_median_ms (entry->runner);
  const gdouble ratio = ms / bench_runner_get_median_ms (find_runner (entries, unit));
  const gboolean within =
      ratio >= bench_case->at_least && (bench_case->at_most == 0 || ratio <= bench_case->at_most);

  g_print ("%-16s %9.2f ms, worst %5.0f %7.2f x %-10s", bench_case->label, ms,
      bench_runner_get_worst_ms (entry->runner), ratio, unit->label);
  if (bench_case->at_least > 0)
    g_print ("  at least %g", bench_case->at_least);
  if (bench_case->at_most > 0)
    g_print ("  at most %g", bench_case->at_most);
  g_print ("%s\n", within ? "" : "  MISSED");
  return within;
}

/* Returns whether every case ran and was within its limits. */
static gboolean
run_benchmark (const gchar *filter, gint rounds, GError **error)
{
  g_autoptr (GstGLContext) context = bench_context_new (error);
  if (!context)
    return FALSE;
  g_autofree gchar *renderer = bench_context_describe (context);
  g_print ("Renderer: %s\n", renderer);

  g_autoptr (GArray) entries = g_array_new (FALSE, FALSE, sizeof (Entry));
  g_array_set_clear_func (entries, clear_entry);
  if (!start_cases (entries, filter, context, error) || !run_rounds (entries, rounds, error))
    return FALSE;

  gboolean all_within = TRUE;
  for (guint i = 0; i < entries->len; i++)
    all_within &= print_result (entries, &g_array_index (entries, Entry, i));
  return all_within;
}

int
main (int argc, char **argv)
{
  gint rounds = 7;
  const GOptionEntry options[] = {
    { "rounds", 'r', 0, G_OPTION_ARG_INT, &rounds, "Turns that each case takes (7)", "N" },
    { NULL },
  };
  g_autoptr (GOptionContext) parser = g_option_context_new ("[FILTER]");
  g_autoptr (GError) error = NULL;

  setlocale (LC_CTYPE, "");
  /* So that the worst frame shows what compiling costs on a first run. */
  g_setenv ("MESA_SHADER_CACHE_DISABLE", "true", FALSE);
  g_option_context_set_summary (
      parser, "Times the cases whose label holds FILTER, or all. Fails if one misses its limit.");
  g_option_context_add_main_entries (parser, options, NULL);
  g_option_context_add_group (parser, gst_init_get_option_group ());

  if (g_option_context_parse (parser, &argc, &argv, &error)) {
    if (argc > 2 || rounds < 1)
      g_printerr ("Give at most one filter and at least one round\n");
    else if (run_benchmark (argc > 1 ? argv[1] : "", rounds, &error))
      return EXIT_SUCCESS;
  }
  if (error)
    g_printerr ("%s\n", error->message);
  return EXIT_FAILURE;
}
