#include "suite.h"

#include <gst/controller/controller.h>

#include "leaks.h"
#include "xserver.h"

Outcome
outcome_of (Rig *rig, const Picture *input, gdouble aspect)
{
  gint width, height;

  gst_util_double_to_fraction (aspect, &width, &height);

  g_autofree gchar *fields = g_strdup_printf ("pixel-aspect-ratio=%d/%d", width, height);
  return (Outcome){
    .actual = rig_render_as (rig, input, fields),
    .expected = reference_render (rig->subject, input, aspect),
  };
}

void
outcome_clear (Outcome *outcome)
{
  picture_free (outcome->actual);
  picture_free (outcome->expected);
}

void
bind_keys (GstElement *element, const gchar *property, const gdouble *values, gsize n_values,
    GstClockTime interval)
{
  g_autoptr (GstControlSource) source = gst_interpolation_control_source_new ();
  GstObject *object = GST_OBJECT (element);

  g_object_set (source, "mode", GST_INTERPOLATION_MODE_LINEAR, NULL);
  for (gsize i = 0; i < n_values; i++)
    gst_timed_value_control_source_set (
        GST_TIMED_VALUE_CONTROL_SOURCE (source), i * interval, values[i]);
  fail_unless (gst_object_add_control_binding (
      object, gst_direct_control_binding_new_absolute (object, property, source)));
}

gboolean
has_element (const gchar *name)
{
  g_autoptr (GstElementFactory) factory = gst_element_factory_find (name);

  return factory != NULL;
}

void
isolate_tests (void)
{
  g_setenv ("CK_FORK", "yes", TRUE);
}

/* Every test ends with this. */
static void
check_gl_errors (void)
{
  g_autofree gchar *error = context_take_gl_error ();

  fail_if (error, "GL reports: %s", error);
}

int
main (int argc, char **argv)
{
  g_autofree gchar *name = g_path_get_basename (argv[0]);

  g_unsetenv ("DISPLAY");
  g_unsetenv ("WAYLAND_DISPLAY");
  if (g_strcmp0 (g_getenv ("GST_GL_PLATFORM"), "glx") == 0)
    x_server_start ();
  g_setenv ("CK_FORK", "no", FALSE);
  gst_check_init (&argc, &argv);
  leaks_start_counting ();

  Suite *suite = suite_create (name);
  TCase *tests = tcase_create ("general");

  tcase_set_timeout (tests, 120);
  tcase_add_checked_fixture (tests, context_stop_users, check_gl_errors);
  suite_add_tcase (suite, tests);
  temp_folder_create ();
  add_tests (tests);

  gint failures = gst_check_run_suite (suite, name, name);

  context_release ();
  x_server_stop ();
  temp_folder_remove ();
  return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
