/* A close-up looks for one face in a small crop around its expected place. That takes a hundredth
 * of the time of searching a 1080p frame. The glfx_close_up functions are GlfxJobFuncs whose data
 * is a GlfxCloseUp. */
#pragma once

#include "vision/analyser.h"
#include "vision/sighting.h"

/* The most pixels that a crop has. */
#define GLFX_CLOSE_UP_AREA (128 * 128)

/* A face of up to this many pixels gets a low confidence in a search, so a close-up enlarges it. */
#define GLFX_SMALL_FACE 40

typedef struct {
  const GlfxStream *stream;
  /* The link that holds the GlfxFrame to look at. */
  const GList *link;
  GlfxSighting guess;
  /* The guess is good to within a fraction of the face's size. */
  gboolean is_near;
  gdouble threshold;
  /* For glfx_close_up_go_back(): how many frames there are to fill. */
  guint n_frames;
  /* Of GlfxSighting: where the job adds what it has seen. */
  GArray *found;
} GlfxCloseUp;

/* Finds a known face again. */
gboolean glfx_close_up_follow (gpointer data, GError **error);
/* Decides whether a doubtful sighting is a face, at whatever angle it stands. */
gboolean glfx_close_up_verify (gpointer data, GError **error);
/* Follows a face from its frame back through the earlier ones, until it is lost. */
gboolean glfx_close_up_go_back (gpointer data, GError **error);

/* Whether @face is so nearly upright that the network finds it without a rotated view. */
gboolean glfx_face_is_upright (const GlfxSighting *face, const GlfxStream *stream);
