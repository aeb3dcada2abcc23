/* What every test program includes. Each defines add_tests(), and main() in suite.c runs them:
 *
 *   GST_START_TEST (blurs)
 *   {
 *     g_autoptr (Rig) rig = rig_new ("glfxblur radius=%d", 4);
 *     g_autoptr (Picture) input = scene_photo (64, 48);
 *     g_autoptr (Picture) actual = rig_render (rig, input);
 *     g_autoptr (Picture) expected = reference_gaussian (input, 2, 2);
 *
 *     assert_psnr (actual, expected, 48, "radius %d", 4);
 *   }
 *   GST_END_TEST
 *
 *   void
 *   add_tests (TCase *tests)
 *   {
 *     tcase_add_test (tests, blurs);
 *   }
 *
 * A program's tests run in one process, on one GL context. GST_CHECKS=NAME picks among them, and
 * CK_FORK=yes gives each a process of its own, which shows the one that crashes. */
#pragma once

#include "compare.h"
#include "coverage.h"
#include "files.h"
#include "pipeline.h"
#include "reference.h"
#include "rig.h"
#include "scenes.h"

#include <gst/check/gstcheck.h>
#include <math.h>

/* Runs `test` once for each row of `table`, whose index it gets as __i__. */
#define add_table_test(tests, test, table) \
  tcase_add_loop_test (tests, test, 0, G_N_ELEMENTS (table))

/* Ends a test that cannot run here. The totals count it as skipped. */
#define skip_unless(condition, reason)   \
  G_STMT_START                           \
  {                                      \
    if (!(condition)) {                  \
      g_print ("Skipped: %s\n", reason); \
      return;                            \
    }                                    \
  }                                      \
  G_STMT_END

void add_tests (TCase *tests);

gboolean has_element (const gchar *name);

/* Called from add_tests(), gives each test a process of its own. Tests need one if they change the
 * environment for good, or let elements open a GL display: closing it ends the shared context. */
void isolate_tests (void);

/* The rig's RGBA result and the formula's, with pixels `aspect` times as wide as they are tall. */
typedef struct {
  Picture *actual, *expected;
} Outcome;

Outcome outcome_of (Rig *rig, const Picture *input, gdouble aspect);
void outcome_clear (Outcome *outcome);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Outcome, outcome_clear)

/* Binds a property to straight lines between values that are `interval` apart, from time 0. */
void bind_keys (GstElement *element, const gchar *property, const gdouble *values, gsize n_values,
    GstClockTime interval);
