/* The pad on which a layer's frames arrive and wait for the main video. */
#pragma once

#include "bin/timeline.h"

/* A lap is what a stream plays between two seeks that do not flush, as in looping. Each demuxer has
 * its own idea of the running time at which a lap begins, and laps may overlap. */
typedef struct {
  guint number;
  guint32 seqnum;
  GstClockTime base;
} GlfxLap;

/* Updates @lap if @event is a flush or a new segment. @n_seeks counts the seeks without a flush so
 * far, and becomes the lap's number. */
void glfx_lap_follow (GlfxLap *lap, GstEvent *event, guint n_seeks);

/* What the main video's thread and the layers' threads share. */
typedef struct {
  /* Guards every layer pad's fields too. */
  GMutex lock;
  GCond changed;
  gboolean main_ended;
  guint n_seeks;
  GlfxLap main_lap;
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
  /* The wait for the layer to start has timed out, or its pad was released, so frames no longer
   * wait for it. */
  gboolean overdue;
  gboolean flushing;
  /* Someone else has flushed it since the last main frame, so a seek has reached it already. */
  gboolean sought;
  /* The layer has not followed the main video's last seek, so its frames are from the wrong
   * place. */
  gboolean missed_seek;
  /* A wait for the layer's next frame, which would only have confirmed the current one, has timed
   * out. That happens behind a `tee`, and such waits are then skipped. */
  gboolean lags;
  /* The sequence number of the last seek that the bin sent. */
  guint32 own_seek;
  /* The layer loops along with the main video. Its timeline holds only frames of the lap
   * `timeline_lap`. */
  gboolean loops;
  GlfxLap lap;
  guint timeline_lap;

  /* For the streaming thread alone. */
  GstSegment segment;
  GstVideoInfo info;
};

GlfxLayerPad *glfx_layer_pad_new (
    GstPadTemplate *template, const gchar *name, GQuark layer, GlfxRendezvous *shared);

/* Asks upstream whether the layer is live, and returns that. Call it without the lock. */
gboolean glfx_layer_pad_check_live (GlfxLayerPad *pad);

/* Like glfx_timeline_advance(), but within the main video's lap. Call it with the lock. */
GlfxPairing glfx_layer_pad_advance (GlfxLayerPad *pad, GlfxSpan main);
