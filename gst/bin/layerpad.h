/* The pad on which a layer's frames arrive and wait for the main video. */
#pragma once

#include "bin/timeline.h"

/* What the main video's thread and the layers' threads share. */
typedef struct {
  /* Guards every layer pad's fields too. */
  GMutex lock;
  GCond changed;
  gboolean main_ended;
} GlfxRendezvous;

#define GLFX_TYPE_LAYER_PAD (glfx_layer_pad_get_type ())
G_DECLARE_FINAL_TYPE (GlfxLayerPad, glfx_layer_pad, GLFX, LAYER_PAD, GstPad)

struct _GlfxLayerPad {
  GstPad parent;
  GlfxRendezvous *shared;
  GQuark name;

  GlfxTimeline timeline;
  gboolean live;
  /* A stream has begun. Until then nobody knows whether one will, or whether it is live. */
  gboolean started;
  /* It was waited for in vain before it started. */
  gboolean overdue;
  gboolean flushing;
  /* Someone else has flushed it since the last main frame, so a seek has reached it already. */
  gboolean sought;
  /* It has not followed the main video's last seek. */
  gboolean astray;
  /* It has kept a frame back that would only have confirmed the one before, as behind a `tee`. */
  gboolean lags;
  /* The sequence number of the last seek that the bin sent. */
  guint32 own_seek;

  /* For the streaming thread alone. */
  GstSegment segment;
  GstVideoInfo info;
};

GlfxLayerPad *glfx_layer_pad_new (
    GstPadTemplate *template, const gchar *name, GQuark layer, GlfxRendezvous *shared);

/* Asks upstream whether the layer is live, and returns that. Call it without the lock. */
gboolean glfx_layer_pad_check_live (GlfxLayerPad *pad);
