#include "render/display.h"

#include <gst/gl/egl/egl.h>
#include <gst/gl/egl/gstgldisplay_egl.h>

#define APP_CONTEXT_TYPE "gst.gl.app_context"
#define MAX_DEVICES 32

/* Set while this thread looks for a display. The neighbours that it asks then pass the question
 * on, and do not start a search of their own that would come back to the asker. */
static GPrivate searching;

static EGLDisplay
open_platform (EGLenum platform, gpointer native)
{
  PFNEGLGETPLATFORMDISPLAYEXTPROC get_display =
      (PFNEGLGETPLATFORMDISPLAYEXTPROC) eglGetProcAddress ("eglGetPlatformDisplayEXT");
  EGLDisplay display = get_display ? get_display (platform, native, NULL) : EGL_NO_DISPLAY;

  return display != EGL_NO_DISPLAY && eglInitialize (display, NULL, NULL) ? display
                                                                          : EGL_NO_DISPLAY;
}

static EGLDisplay
open_device (gboolean software)
{
  PFNEGLQUERYDEVICESEXTPROC list_devices =
      (PFNEGLQUERYDEVICESEXTPROC) eglGetProcAddress ("eglQueryDevicesEXT");
  PFNEGLQUERYDEVICESTRINGEXTPROC describe =
      (PFNEGLQUERYDEVICESTRINGEXTPROC) eglGetProcAddress ("eglQueryDeviceStringEXT");
  EGLDeviceEXT devices[MAX_DEVICES];
  EGLint count = 0;
  EGLDisplay display = EGL_NO_DISPLAY;

  if (!list_devices || !describe || !list_devices (MAX_DEVICES, devices, &count))
    return EGL_NO_DISPLAY;

  for (EGLint i = 0; i < count && display == EGL_NO_DISPLAY; i++) {
    const gchar *extensions = describe (devices[i], EGL_EXTENSIONS);

    if (gst_gl_check_extension ("EGL_MESA_device_software", extensions) == software)
      display = open_platform (EGL_PLATFORM_DEVICE_EXT, devices[i]);
  }
  return display;
}

static gpointer
open_headless (gpointer unused)
{
  EGLDisplay display = open_device (FALSE);

  if (display == EGL_NO_DISPLAY)
    display = open_device (TRUE);
  if (display == EGL_NO_DISPLAY)
    display = open_platform (EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY);
  return display;
}

/* EGL has one handle per device for the whole process, so GStreamer gets it as a foreign one,
 * which it never terminates under another pipeline's feet. */
static GstGLDisplay *
new_headless_display (void)
{
  static GOnce once = G_ONCE_INIT;
  EGLDisplay handle = g_once (&once, open_headless, NULL);

  if (handle == EGL_NO_DISPLAY)
    return NULL;
  return GST_GL_DISPLAY (gst_gl_display_egl_new_with_egl_display (handle));
}

/* GStreamer hands out a default display whether or not it works; only a context tells. */
static GstGLDisplay *
new_default_display (GError **error)
{
  /* Where Wayland cannot even look for its socket, it prints an error of its own. */
  gboolean skips_wayland =
      !g_getenv ("GST_GL_WINDOW") && !g_getenv ("XDG_RUNTIME_DIR") && !g_getenv ("WAYLAND_DISPLAY");
  g_autoptr (GstGLDisplay) display = skips_wayland
      ? gst_gl_display_new_with_type (GST_GL_DISPLAY_TYPE_ANY & ~GST_GL_DISPLAY_TYPE_WAYLAND)
      : gst_gl_display_new ();
  g_autoptr (GstGLContext) context = NULL;

  if (!display)
    return NULL;

  GST_OBJECT_LOCK (display);
  gboolean works = gst_gl_display_create_context (display, NULL, &context, error);
  GST_OBJECT_UNLOCK (display);
  return works ? g_steal_pointer (&display) : NULL;
}

static gboolean
peer_stays_silent (GstElement *element, GstPad *pad, gpointer query)
{
  return !gst_pad_peer_query (pad, query);
}

/* Asks the neighbours, then the bins above and the application. Answers come by set_context. */
static void
ask_for (GstElement *element, const gchar *type)
{
  g_autoptr (GstQuery) query = gst_query_new_context (type);
  GstContext *context = NULL;

  gst_element_foreach_src_pad (element, peer_stays_silent, query);
  gst_query_parse_context (query, &context);
  if (!context) {
    gst_element_foreach_sink_pad (element, peer_stays_silent, query);
    gst_query_parse_context (query, &context);
  }

  if (context)
    gst_element_set_context (element, context);
  else
    gst_element_post_message (element, gst_message_new_need_context (GST_OBJECT (element), type));
}

static void
ask_around (GstElement *element, GstGLDisplay **display, GstGLContext **other_context)
{
  static const gchar *const display_types[] = {
    GST_GL_DISPLAY_CONTEXT_TYPE,
    "gst.x11.display.handle",
    "GstWaylandDisplayHandleContextType",
  };

  g_private_set (&searching, element);
  for (guint i = 0; i < G_N_ELEMENTS (display_types) && !*display; i++)
    ask_for (element, display_types[i]);
  ask_for (element, APP_CONTEXT_TYPE);
  g_private_set (&searching, NULL);

  g_autoptr (GstContext) answer = gst_element_get_context (element, APP_CONTEXT_TYPE);
  gst_gl_handle_set_context (element, answer, display, other_context);
}

static gboolean
find_display (
    GstElement *element, GstGLDisplay **display, GstGLContext **other_context, GError **error)
{
  if (*display)
    return TRUE;
  ask_around (element, display, other_context);
  if (*display)
    return TRUE;

  g_autoptr (GstGLDisplay) found =
      *other_context ? gst_gl_context_get_display (*other_context) : new_default_display (error);
  if (!found)
    found = new_headless_display ();
  if (!found)
    return FALSE;

  /* Probing takes a while, in which another thread may have given the element a display. */
  if (!*display)
    gst_gl_element_propagate_display_context (element, found);
  return TRUE;
}

gboolean
glfx_display_ensure (GstElement *element, GstGLDisplay **display, GstGLContext **other_context)
{
  g_autoptr (GError) error = NULL;

  if (find_display (element, display, other_context, &error))
    return TRUE;

  GST_ELEMENT_ERROR (element, RESOURCE, NOT_FOUND,
      ("OpenGL is not available: no display works, and EGL has no device. Install a GPU driver, "
       "or Mesa's software renderer."),
      ("The default display: %s", error ? error->message : "no context"));
  return FALSE;
}

void
glfx_display_prepare_query (
    GstElement *element, GstQuery *query, GstGLDisplay **display, GstGLContext **other_context)
{
  const gchar *type = NULL;

  if (GST_QUERY_TYPE (query) != GST_QUERY_CONTEXT || g_private_get (&searching))
    return;

  /* A failure is reported once, when the element itself starts. */
  gst_query_parse_context_type (query, &type);
  if (g_str_equal (type, GST_GL_DISPLAY_CONTEXT_TYPE))
    find_display (element, display, other_context, NULL);
}
