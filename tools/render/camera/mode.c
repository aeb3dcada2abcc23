#include "camera/mode.h"

#include <glib/gstdio.h>

#include "pipeline.h"
#include "report.h"

/* Calls send no more than this. */
#define USUAL_WIDTH 1280
#define USUAL_HEIGHT 720
#define USUAL_RATE 30
/* Below this many frames a second, a smaller picture is the better one. */
#define SMOOTH_RATE 23

typedef struct {
  GstStructure *fields;
  gint width, height;
  gdouble rate;
} Mode;

gboolean
path_is_device (const gchar *path)
{
  GStatBuf status;

  return g_stat (path, &status) == 0 && S_ISCHR (status.st_mode);
}

static GstCaps *
query_modes (const gchar *device, GError **error)
{
  g_autoptr (GstElement) pipeline = pipeline_new ("v4l2src name=source ! fakesink", error);

  if (!pipeline)
    return NULL;

  g_autoptr (GstElement) source = pipeline_get (pipeline, "source");
  g_autoptr (GstCaps) decodable = gst_caps_from_string ("video/x-raw; image/jpeg");
  g_object_set (source, "device", device, NULL);

  GstCaps *modes = pipeline_set_state (pipeline, GST_STATE_READY, error)
      ? gst_pad_query_caps (source->srcpads->data, decodable)
      : NULL;
  gst_element_set_state (pipeline, GST_STATE_NULL);
  return modes;
}

/* A camera may offer ranges and lists, of which this takes what is nearest to the wish. */
static Mode
narrow (GstStructure *fields, gint width, gint height)
{
  Mode mode = { fields };
  gint frames = 0, seconds = 1;

  gst_structure_fixate_field_nearest_int (fields, "width", width);
  gst_structure_fixate_field_nearest_int (fields, "height", height);
  gst_structure_fixate_field_nearest_fraction (fields, "framerate", USUAL_RATE, 1);
  gst_structure_get_int (fields, "width", &mode.width);
  gst_structure_get_int (fields, "height", &mode.height);
  gst_structure_get_fraction (fields, "framerate", &frames, &seconds);
  mode.rate = (gdouble) frames / seconds;
  return mode;
}

/* Each criterion counts only where those before it are equal. Raw frames need no decoding. */
static gboolean
is_better (const Mode *a, const Mode *b)
{
  gdouble merits[2][5];

  for (gsize i = 0; i < G_N_ELEMENTS (merits); i++) {
    const Mode *mode = i == 0 ? a : b;
    const gdouble area = (gdouble) mode->width * mode->height;
    const gboolean fits = area <= USUAL_WIDTH * USUAL_HEIGHT;

    memcpy (merits[i],
        (const gdouble[]){ MIN (mode->rate, SMOOTH_RATE), fits, fits ? area : -area,
            -ABS (mode->rate - USUAL_RATE), gst_structure_has_name (mode->fields, "video/x-raw") },
        sizeof merits[i]);
  }
  for (gsize i = 0; i < G_N_ELEMENTS (*merits); i++) {
    if (merits[0][i] != merits[1][i])
      return merits[0][i] > merits[1][i];
  }
  return FALSE;
}

GstCaps *
mode_choose (const Job *job, GError **error)
{
  const gchar *device = job->inputs->pdata[0];
  g_autoptr (GstCaps) modes = query_modes (device, error);
  g_autoptr (GString) sizes = g_string_new (NULL);
  Mode best = { NULL };

  if (!modes)
    return NULL;
  modes = gst_caps_make_writable (modes);
  for (guint i = 0; i < gst_caps_get_size (modes); i++) {
    const Mode mode = narrow (gst_caps_get_structure (modes, i),
        job->width ? job->width : USUAL_WIDTH, job->width ? job->height : USUAL_HEIGHT);
    g_autofree gchar *size = g_strdup_printf (" %dx%d,", mode.width, mode.height);

    if (!strstr (sizes->str, size))
      g_string_append (sizes, size);
    if ((!job->width || (mode.width == job->width && mode.height == job->height)) &&
        (!best.fields || is_better (&mode, &best)))
      best = mode;
  }
  if (best.fields)
    return gst_caps_new_full (gst_structure_copy (best.fields), NULL);
  if (sizes->len > 0)
    fail (error, "'%s' has%s but not %dx%d", device, sizes->str, job->width, job->height);
  else
    fail (error, "'%s' gives neither raw frames nor MJPEG", device);
  return NULL;
}
