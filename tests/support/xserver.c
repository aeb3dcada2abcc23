#include "xserver.h"

#include <gio/gio.h>
#include <sys/prctl.h>

static GSubprocess *server;

/* A test that crashes must not leave its server behind. */
static void
end_with_parent (gpointer unused)
{
  prctl (PR_SET_PDEATHSIG, SIGTERM);
}

void
x_server_start (void)
{
  g_autoptr (GSubprocessLauncher) launcher = g_subprocess_launcher_new (
      G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_SILENCE);
  g_autoptr (GError) error = NULL;

  g_subprocess_launcher_set_child_setup (launcher, end_with_parent, NULL, NULL);
  server = g_subprocess_launcher_spawn (launcher, &error, "Xvfb", "-displayfd", "1", "-screen", "0",
      "640x480x24", "-nolisten", "tcp", "-noreset", NULL);
  g_assert_no_error (error);

  g_autoptr (GDataInputStream) output =
      g_data_input_stream_new (g_subprocess_get_stdout_pipe (server));
  g_autofree gchar *number = g_data_input_stream_read_line (output, NULL, NULL, NULL);
  g_assert_nonnull (number);

  g_autofree gchar *display = g_strconcat (":", number, NULL);
  g_setenv ("DISPLAY", display, TRUE);
  g_setenv ("GST_GL_PLATFORM", "glx", TRUE);
  g_setenv ("GST_GL_WINDOW", "x11", TRUE);
}

void
x_server_stop (void)
{
  if (!server)
    return;
  g_subprocess_send_signal (server, SIGTERM);
  g_subprocess_wait (server, NULL, NULL);
  g_clear_object (&server);
}
