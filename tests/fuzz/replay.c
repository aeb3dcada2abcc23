/* Runs each fuzz target on its stored inputs, and on seeded mutations of them. */

#include <gio/gio.h>
#include <gst/check/gstcheck.h>

#include "targets.h"

#define MUTATIONS 3000

static GPtrArray *
read_inputs (const FuzzTarget *target)
{
  g_autofree gchar *folder =
      g_build_filename (g_getenv ("GLFX_SOURCE_DIR"), "tests/fuzz/inputs", target->name, NULL);
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);
  g_autoptr (GList) names = NULL;
  GPtrArray *inputs = g_ptr_array_new_with_free_func ((GDestroyNotify) g_bytes_unref);

  /* In order, so that the mutations are the same everywhere. */
  for (const gchar *name; (name = g_dir_read_name (dir));)
    names = g_list_insert_sorted (names, g_strdup (name), (GCompareFunc) strcmp);
  for (GList *link = names; link; link = link->next) {
    g_autofree gchar *name = link->data;
    g_autoptr (GFile) file = g_file_new_build_filename (folder, name, NULL);

    g_ptr_array_add (inputs, g_file_load_bytes (file, NULL, NULL, NULL));
  }
  return inputs;
}

/* Replaces a short stretch by one from any input. */
static void
mutate (GString *text, const GPtrArray *inputs, GRand *random)
{
  gsize size;
  const gchar *donor = g_bytes_get_data (inputs->pdata[g_rand_int (random) % inputs->len], &size);
  const gsize at = g_rand_int (random) % (text->len + 1), from = g_rand_int (random) % size;
  const gsize removed = g_rand_int (random) % 4, added = g_rand_int (random) % 8;

  g_string_erase (text, at, MIN (removed, text->len - at));
  g_string_insert_len (text, at, donor + from, MIN (added, size - from));
}

GST_START_TEST (results_are_sound)
{
  const FuzzTarget *target = &fuzz_targets[__i__];
  g_autoptr (GPtrArray) inputs = read_inputs (target);
  g_autoptr (GRand) random = g_rand_new_with_seed (__i__);
  guint n_taken = 0;

  for (guint i = 0; i < MUTATIONS; i++) {
    gsize size;
    const gchar *input = g_bytes_get_data (inputs->pdata[i % inputs->len], &size);
    g_autoptr (GString) text = g_string_new_len (input, size);

    for (guint changes = i < inputs->len ? 0 : 1 + i % 3; changes > 0; changes--)
      mutate (text, inputs, random);
    n_taken += target->run (text->str, text->len);
  }
  fail_unless (
      n_taken > MUTATIONS / 100 && n_taken < MUTATIONS, "%s took %u", target->name, n_taken);
}
GST_END_TEST

static Suite *
replay_suite (void)
{
  Suite *suite = suite_create ("replay");
  TCase *tests = tcase_create ("general");

  fuzz_register_elements ();
  tcase_set_timeout (tests, 120);
  tcase_add_loop_test (tests, results_are_sound, 0, FUZZ_N_TARGETS);
  suite_add_tcase (suite, tests);
  return suite;
}

GST_CHECK_MAIN (replay)
