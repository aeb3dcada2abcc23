/* glfxfaces: attaches a box around each head. */

#include <math.h>

#include "vision/analyser.h"
#include "vision/tracker.h"

#define DEFAULT_THRESHOLD 0.5
/* A face that is being followed still counts at this share of the threshold. */
#define FAINT_SHARE 0.7
#define LIVE_SIZE 640

/* How far a head goes beyond the network's box, from brow to chin, in shares of that. */
static const GlfxRect head = { { 0.3, 0.35 }, { 0.3, 0.12 } };

G_DECLARE_FINAL_TYPE (GlfxFaces, glfx_faces, GLFX, FACES, GlfxAnalyser)

struct _GlfxFaces {
  GlfxAnalyser parent;
  /* Under the object lock. */
  gdouble threshold;
  gint size;

  GlfxDetector *detector;
  gint detector_size;
  GlfxTracker tracker;
};

enum {
  PROP_THRESHOLD = 1,
  PROP_SIZE,
};

G_DEFINE_TYPE (GlfxFaces, glfx_faces, GLFX_TYPE_ANALYSER)
GST_ELEMENT_REGISTER_DEFINE (glfxfaces, "glfxfaces", GST_RANK_NONE, glfx_faces_get_type ())

static void
widen_to_head (GlfxRect *box)
{
  for (GlfxAxis axis = GLFX_X; axis < GLFX_N_AXES; axis++) {
    const gdouble size = box->max[axis] - box->min[axis];

    box->min[axis] -= head.min[axis] * size;
    box->max[axis] += head.max[axis] * size;
  }
}

static gboolean
analyse (
    GlfxAnalyser *analyser, GBytes *model, const GstVideoFrame *frame, gdouble time, GError **error)
{
  GlfxFaces *self = GLFX_FACES (analyser);
  gdouble threshold;
  gint size;

  g_object_get (self, "threshold", &threshold, "size", &size, NULL);
  if (size == 0)
    size = glfx_analyser_is_live (analyser) ? LIVE_SIZE : G_MAXINT;
  if (size != self->detector_size)
    g_clear_pointer (&self->detector, glfx_detector_free);
  if (!self->detector)
    self->detector = glfx_detector_new (model, &frame->info, self->detector_size = size, error);

  g_autoptr (GArray) faces = self->detector
      ? glfx_detector_run (self->detector, frame, threshold * FAINT_SHARE, error)
      : NULL;
  if (!faces)
    return FALSE;
  for (guint i = 0; i < faces->len; i++)
    widen_to_head (&g_array_index (faces, GlfxFace, i).box);
  glfx_tracker_add (&self->tracker, faces, time, threshold);
  return TRUE;
}

static void
annotate (GlfxAnalyser *analyser, GstBuffer *buffer, const GstVideoInfo *info, gdouble time)
{
  g_autoptr (GArray) found = glfx_tracker_locate (&GLFX_FACES (analyser)->tracker, time);

  for (guint i = 0; i < found->len; i++) {
    const GlfxTrackedFace *tracked = &g_array_index (found, GlfxTrackedFace, i);
    const GlfxRect box =
        glfx_rect_intersect (tracked->face.box, (GlfxRect){ .max = { info->width, info->height } });

    if (glfx_rect_is_empty (box))
      continue;

    const GlfxGrid pixels = glfx_grid_cover (box, 1, 1);
    GstVideoRegionOfInterestMeta *meta =
        gst_buffer_add_video_region_of_interest_meta (buffer, "face", pixels.origin[GLFX_X],
            pixels.origin[GLFX_Y], pixels.count[GLFX_X], pixels.count[GLFX_Y]);
    meta->id = tracked->track;
    gst_video_region_of_interest_meta_add_param (meta,
        gst_structure_new ("detection", "confidence", G_TYPE_DOUBLE, tracked->face.confidence,
            "hold", G_TYPE_DOUBLE, GLFX_TRACK_REACH, NULL));
  }
}

static void
reset (GlfxAnalyser *analyser, gboolean resized)
{
  GlfxFaces *self = GLFX_FACES (analyser);

  glfx_tracker_forget (&self->tracker);
  if (resized)
    g_clear_pointer (&self->detector, glfx_detector_free);
}

static void
set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  GST_OBJECT_LOCK (object);
  if (id == PROP_THRESHOLD)
    GLFX_FACES (object)->threshold = g_value_get_double (value);
  else
    GLFX_FACES (object)->size = g_value_get_int (value);
  GST_OBJECT_UNLOCK (object);
}

static void
get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  GST_OBJECT_LOCK (object);
  if (id == PROP_THRESHOLD)
    g_value_set_double (value, GLFX_FACES (object)->threshold);
  else
    g_value_set_int (value, GLFX_FACES (object)->size);
  GST_OBJECT_UNLOCK (object);
}

static void
finalize (GObject *object)
{
  glfx_tracker_clear (&GLFX_FACES (object)->tracker);
  G_OBJECT_CLASS (glfx_faces_parent_class)->finalize (object);
}

static void
glfx_faces_class_init (GlfxFacesClass *klass)
{
  const GParamFlags flags = G_PARAM_READWRITE | G_PARAM_CONSTRUCT | G_PARAM_STATIC_STRINGS;
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GlfxAnalyserClass *analyser_class = GLFX_ANALYSER_CLASS (klass);

  object_class->set_property = set_property;
  object_class->get_property = get_property;
  object_class->finalize = finalize;
  analyser_class->file_name = "face_detection_yunet_2023mar.onnx";
  analyser_class->sha256 = "8f2383e4dd3cfbb4553ea8718107fc0423210dc964f9f4280604804ed2552fa4";
  analyser_class->analyse = analyse;
  analyser_class->annotate = annotate;
  analyser_class->reset = reset;
  analyser_class->look_ahead = GLFX_TRACK_REACH;
  g_object_class_install_property (object_class, PROP_THRESHOLD,
      g_param_spec_double ("threshold", "Threshold",
          "The confidence from which something is a face; lower hides more", 0.1, 1,
          DEFAULT_THRESHOLD, flags | GST_PARAM_MUTABLE_PLAYING));
  g_object_class_install_property (object_class, PROP_SIZE,
      g_param_spec_int ("size", "Size",
          "The longest side to look at; 0 is 640 on live video, and else the full size", 0,
          G_MAXINT, 0, flags | GST_PARAM_MUTABLE_READY));
  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass), "glfx faces",
      "Filter/Analyzer/Video", "Attaches a box around each head, for roi=face", "The glfx project");
}

static void
glfx_faces_init (GlfxFaces *self)
{
  glfx_tracker_init (&self->tracker);
}
