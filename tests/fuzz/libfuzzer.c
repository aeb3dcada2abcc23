/* Runs the target that GLFX_FUZZ_TARGET names under libFuzzer. See ./dev fuzz. */

#include <gst/gst.h>
#include <stdint.h>

#include "targets.h"

int LLVMFuzzerInitialize (int *argc, char ***argv);
int LLVMFuzzerTestOneInput (const uint8_t *data, size_t size);

static const FuzzTarget *target;

int
LLVMFuzzerInitialize (int *argc, char ***argv)
{
  for (guint i = 0; i < FUZZ_N_TARGETS; i++) {
    if (g_strcmp0 (g_getenv ("GLFX_FUZZ_TARGET"), fuzz_targets[i].name) == 0)
      target = &fuzz_targets[i];
  }
  g_assert_nonnull (target);

  g_setenv ("GST_REGISTRY_DISABLE", "yes", TRUE);
  gst_init (NULL, NULL);
  fuzz_register_elements ();
  return 0;
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_autofree gchar *text = g_malloc0 (size + 1);

  memcpy (text, data, size);
  target->run (text, size);
  return 0;
}
