/* A video or picture file, as pads in a pipeline. */
#pragma once

#include "compat/media.h"

typedef struct Input {
  const gchar *path;
  GstCaps *copyable_audio; /* Audio that stays encoded; the rest is decoded. NULL drops it all. */

  const struct Input *main; /* For a layer: the video whose first frame its own lines up with. */

  GstClockTime start;       /* Where the audio's own time begins. */
  GstClockTime needed_from; /* Earlier frames may be left out. */

  GstClockTime still_time; /* The timestamp of a picture's one frame. */

  /* Set by input_open(). The pipeline owns the pads. */
  GstPad *video;            /* Raw and upright. */
  GstVideoInfo info;        /* Of the first frame on that pad. */
  GList *audio;             /* A pad for each track. */
  GstClockTime duration;    /* May be GST_CLOCK_TIME_NONE. */
  gchar *icc_profile;       /* A picture's, in Base64, or NULL. */
  gboolean is_picture;      /* It is one frame. */
  GstElement *decoder;      /* Of a video file. */
  GstClockTime first_frame; /* When it shows. Sound may start earlier. */

  guint default_audio;                  /* An index into `audio`. */
  GstVideoMasteringDisplayInfo display; /* Of HDR, or all zero. */

  /*< private >*/
  MovieHeader header;
  gboolean is_avi;
  gboolean is_edited;
  /* Where an edit begins inside the first frame, or 0. */
  GstClockTime cut;
  GList *held; /* The pads that wait for decoder_start(). */
} Input;
