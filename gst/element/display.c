#include "element/display.h"

#include <gst/gl/egl/egl.h>
#include <gst/gl/egl/gstgldisplay_egl.h>

#include "chain/messages.h"
#include "render/abilities.h"
#include "render/debug.h"

#define APP_CONTEXT_TYPE "gst.gl.app_context"
#define MAX_DEVICES 32

/* Set while this thread looks for a display. The neighbours that it asks then pass the question
 * on, and do not start a search of their own that would come back to the asker. */
static GPrivate searching;

/* A display on which a context could be made, or NULL, and whether it renders in software. */
typedef struct {
  GstGLDisplay *display;
  gboolean software;
} Candidate;

/* An EGL context that fails to start leaks its display, which has a thread and a file descriptor.
 * The usual cause is that there is no screen, so that is checked beforehand. After any other
 * failure, disposing of the display frees the thread and the descriptor. */
static gboolean
make_context (GstGLDisplay *display, GstGLContext **context, GError **error)
{
  if (GST_IS_GL_DISPLAY_EGL (display) &&
      !eglInitialize (GST_GL_DISPLAY_EGL (display)->display, NULL, NULL)) {
    g_set_error_literal (
        error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NOT_FOUND, "EGL cannot initialise it");
    return FALSE;
  }

  GST_OBJECT_LOCK (display);
  const gboolean works = gst_gl_display_create_context (display, NULL, context, error);
  GST_OBJECT_UNLOCK (display);
  if (!works)
    g_object_run_dispose (G_OBJECT (display));
  return works;
}

/* Takes @display, which may be NULL, and tests it. GStreamer hands out a display whether or not it
 * works. */
static Candidate
try_display (GstGLDisplay *display, GError **error)
{
  g_autoptr (GstGLDisplay) taken = display;
  g_autoptr (GstGLContext) context = NULL;

  if (!display)
    return (Candidate){ NULL };

  const gboolean works = make_context (display, &context, error);
  GLFX_LOG ("display", display, "%s", works ? "works" : "does not work");
  return works ? (Candidate){ g_steal_pointer (&taken), glfx_renderer_is_software (context) }
               : (Candidate){ NULL };
}

/* EGL has one handle per device for the whole process, so GStreamer gets it as a foreign one,
 * which it never terminates under another pipeline's feet. */
static Candidate
try_platform (EGLenum platform, gpointer native)
{
  PFNEGLGETPLATFORMDISPLAYEXTPROC get_display =
      (PFNEGLGETPLATFORMDISPLAYEXTPROC) eglGetProcAddress ("eglGetPlatformDisplayEXT");
  EGLDisplay handle = get_display ? get_display (platform, native, NULL) : EGL_NO_DISPLAY;

  if (handle == EGL_NO_DISPLAY)
    return (Candidate){ NULL };
  return try_display (GST_GL_DISPLAY (gst_gl_display_egl_new_with_egl_display (handle)), NULL);
}

static Candidate
try_default (GError **error)
{
  /* Where Wayland cannot even look for its socket, it prints an error of its own. */
  const gboolean skips_wayland =
      !g_getenv ("GST_GL_WINDOW") && !g_getenv ("XDG_RUNTIME_DIR") && !g_getenv ("WAYLAND_DISPLAY");

  return try_display (skips_wayland
          ? gst_gl_display_new_with_type (GST_GL_DISPLAY_TYPE_ANY & ~GST_GL_DISPLAY_TYPE_WAYLAND)
          : gst_gl_display_new (),
      error);
}

static gint
list_devices (EGLDeviceEXT devices[MAX_DEVICES])
{
  PFNEGLQUERYDEVICESEXTPROC query =
      (PFNEGLQUERYDEVICESEXTPROC) eglGetProcAddress ("eglQueryDevicesEXT");
  EGLint count = 0;

  return query && query (MAX_DEVICES, devices, &count) ? count : 0;
}

/* The first EGL device that works. With @gpu, software renderers are left out. */
static Candidate
try_devices (gboolean gpu)
{
  PFNEGLQUERYDEVICESTRINGEXTPROC describe =
      (PFNEGLQUERYDEVICESTRINGEXTPROC) eglGetProcAddress ("eglQueryDeviceStringEXT");
  EGLDeviceEXT devices[MAX_DEVICES];

  for (gint i = 0, count = describe ? list_devices (devices) : 0; i < count; i++) {
    if (gpu &&
        gst_gl_check_extension ("EGL_MESA_device_software", describe (devices[i], EGL_EXTENSIONS)))
      continue;

    /* Mesa draws in software for a card that it has no driver for. */
    Candidate candidate = try_platform (EGL_PLATFORM_DEVICE_EXT, devices[i]);
    if (candidate.display && !(gpu && candidate.software))
      return candidate;
    gst_clear_object (&candidate.display);
  }
  return (Candidate){ NULL };
}

static GstGLDisplay *
open_numbered_device (const gchar *text, GError **error)
{
  EGLDeviceEXT devices[MAX_DEVICES];
  const gint count = list_devices (devices);
  GstGLDisplay *display = NULL;
  guint64 number;

  if (count > 0 && g_ascii_string_to_unsigned (text, 10, 0, count - 1, &number, NULL))
    display = try_platform (EGL_PLATFORM_DEVICE_EXT, devices[number]).display;
  if (!display)
    g_set_error (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NOT_FOUND,
        "GLFX_DEVICE=%s is not the number of an EGL device that works. They count from 0, and EGL "
        "has %d.",
        text, count);
  return display;
}

static gint
compare_with_gl_sink (gconstpointer item, gconstpointer unused)
{
  GstElement *element = g_value_get_object (item);
  GstPadTemplate *template = gst_element_get_pad_template (element, "sink");
  const GstCaps *caps = template ? GST_PAD_TEMPLATE_CAPS (template) : GST_CAPS_NONE;

  for (guint i = 0;
       GST_OBJECT_FLAG_IS_SET (element, GST_ELEMENT_FLAG_SINK) && i < gst_caps_get_size (caps);
       i++) {
    const GstCapsFeatures *features = gst_caps_get_features (caps, i);

    if (!gst_caps_features_is_any (features) &&
        gst_caps_features_contains (features, GST_CAPS_FEATURE_MEMORY_GL_MEMORY))
      return 0;
  }
  return 1;
}

/* A GL sink needs the display that has the windows. */
static gboolean
shares_pipeline_with_gl_sink (GstElement *element)
{
  g_autoptr (GstObject) top = gst_object_ref (element);
  g_auto (GValue) sink = G_VALUE_INIT;

  for (GstObject *parent; (parent = gst_object_get_parent (top)); top = parent)
    gst_object_unref (top);
  if (!GST_IS_BIN (top))
    return FALSE;

  g_autoptr (GstIterator) elements = gst_bin_iterate_recurse (GST_BIN (top));
  return gst_iterator_find_custom (elements, compare_with_gl_sink, &sink, NULL);
}

static GstGLDisplay *
choose_display (GstElement *element, GError **error)
{
  const gchar *device = g_getenv ("GLFX_DEVICE");
  g_autoptr (GError) cause = NULL;

  if (device && *device)
    return open_numbered_device (device, error);

  const Candidate usual = try_default (&cause);
  g_autoptr (GstGLDisplay) fallback = usual.display;
  if (fallback &&
      (!usual.software || g_getenv ("GST_GL_WINDOW") || g_getenv ("GST_GL_PLATFORM") ||
          shares_pipeline_with_gl_sink (element)))
    return g_steal_pointer (&fallback);

  GstGLDisplay *display = try_devices (TRUE).display;
  if (!display)
    display = fallback ? g_steal_pointer (&fallback) : try_devices (FALSE).display;
  if (!display)
    display = try_platform (EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY).display;
  if (!display)
    g_set_error (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NOT_FOUND,
        "OpenGL is not available: EGL has no device, and the default display does not work (%s). "
        "Install a GPU driver, or Mesa's software renderer.",
        cause ? cause->message : "there is none");
  return display;
}

static gboolean
peer_has_no_answer (GstElement *element, GstPad *pad, gpointer query)
{
  return !gst_pad_peer_query (pad, query);
}

/* Asks the neighbours, then the bins above and the application. Answers come by set_context. */
static void
ask_for (GstElement *element, const gchar *type)
{
  g_autoptr (GstQuery) query = gst_query_new_context (type);
  GstContext *context = NULL;

  gst_element_foreach_src_pad (element, peer_has_no_answer, query);
  gst_query_parse_context (query, &context);
  if (!context) {
    gst_element_foreach_sink_pad (element, peer_has_no_answer, query);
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
find_display (GstGLBaseFilter *filter, GError **error)
{
  GstElement *element = GST_ELEMENT (filter);
  GstGLDisplay **display = &filter->display;
  g_autoptr (GstGLContext) other_context = NULL;

  if (*display)
    return TRUE;
  ask_around (element, display, &other_context);
  if (*display) {
    GLFX_LOG ("display", element, "is given %" GST_PTR_FORMAT, *display);
    return TRUE;
  }

  g_autoptr (GstGLDisplay) found =
      other_context ? gst_gl_context_get_display (other_context) : choose_display (element, error);
  if (!found)
    return FALSE;

  GLFX_LOG ("display", element, "chooses %" GST_PTR_FORMAT, found);
  /* Probing takes a while, in which another thread may have given the element a display. */
  if (!*display)
    gst_gl_element_propagate_display_context (element, found);
  return TRUE;
}

gboolean
glfx_display_ensure (GstGLBaseFilter *element, GstStateChange transition)
{
  g_autoptr (GError) error = NULL;

  if (transition != GST_STATE_CHANGE_NULL_TO_READY || find_display (element, &error))
    return TRUE;

  glfx_post (GST_ELEMENT (element), GST_MESSAGE_ERROR, error);
  return FALSE;
}

void
glfx_display_prepare_query (GstGLBaseFilter *element, GstQuery *query)
{
  const gchar *type = NULL;

  if (GST_QUERY_TYPE (query) != GST_QUERY_CONTEXT || g_private_get (&searching))
    return;

  /* A failure is reported once, when the element itself starts. */
  gst_query_parse_context_type (query, &type);
  if (g_str_equal (type, GST_GL_DISPLAY_CONTEXT_TYPE))
    find_display (element, NULL);
}
