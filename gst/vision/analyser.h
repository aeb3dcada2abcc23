/* What glfxfaces and glfxperson share: a model, and frames that pass with their pixels untouched.
 */
#pragma once

#include <gst/base/base.h>
#include <gst/video/video.h>

#define GLFX_TYPE_ANALYSER (glfx_analyser_get_type ())
G_DECLARE_DERIVABLE_TYPE (GlfxAnalyser, glfx_analyser, GLFX, ANALYSER, GstBaseTransform)

struct _GlfxAnalyserClass {
  GstBaseTransformClass parent_class;
  /* Of the usual model. */
  const gchar *file_name, *sha256;

  /* Looks at the next frame, which shows at @time, in seconds that only ever grow. */
  gboolean (*analyse) (
      GlfxAnalyser *self, GBytes *model, const GstVideoFrame *frame, gdouble time, GError **error);
  /* Attaches what is known of a frame, once those up to `look_ahead` seconds later are analysed. */
  void (*annotate) (GlfxAnalyser *self, GstBuffer *buffer, const GstVideoInfo *info, gdouble time);
  /* The next frame does not follow the last. With @resized, it may also be of another kind. */
  void (*reset) (GlfxAnalyser *self, gboolean resized);
  /* It is 0 on live video. */
  gdouble look_ahead;
};

gboolean glfx_analyser_is_live (GlfxAnalyser *self);

GST_ELEMENT_REGISTER_DECLARE (glfxfaces);
GST_ELEMENT_REGISTER_DECLARE (glfxperson);
