/* Runs MediaPipe's selfie segmentation on one frame. That network knows only well-lit people who
 * fill much of its picture, so it is shown a crop about them, with its brightness levelled. */
#pragma once

#include "vision/analyser.h"

enum {
  GLFX_SELFIE_SIDE = 256
};

/* What one frame tells the next, in the frame's square pixels. */
typedef struct {
  /* What the network was shown. It is empty for the whole frame. */
  GlfxRect crop;
  /* Where the bodies may be whose faces were last found, or empty. */
  GlfxRect faces;
  gboolean has_people;
} GlfxSelfieHint;

typedef struct {
  const GlfxStream *stream;
  GlfxNetwork *face_network;
  GlfxPixels *pixels;
  /* Whether to look for faces. The job sets this itself if the people of the hint have gone. */
  gboolean seeks_faces;
  /* The job starts from an earlier frame's hint, and leaves this frame's here. */
  GlfxSelfieHint hint;

  /* The results: what the network saw, as three planes, and its mask of that, from 0 to 1. */
  GlfxView view;
  gfloat *input, *mask;
} GlfxSelfie;

/* A GlfxJobFunc for a GlfxSelfie. */
gboolean glfx_selfie_segment (gpointer data, GError **error);
