/* A virtual camera, which other programs read. Its frames are YUY2 with BT.601's matrix in limited
 * range, since browsers take every camera's for that. */
#pragma once

#include <gst/video/video.h>

#define OUTLET_PIPEWIRE_PREFIX "pipewire:"

typedef struct Outlet Outlet;

struct Outlet {
  /* Offers the camera to readers. It is called once, before the rest. */
  gboolean (*start) (Outlet *self, const GstVideoInfo *info, GError **error);
  /* Sets whether anyone may be reading it. */
  gboolean (*poll) (Outlet *self, gboolean *is_read, GError **error);
  /* @frame has no padding. */
  gboolean (*write) (Outlet *self, GstBuffer *frame, GError **error);
  void (*free) (Outlet *self);
};

Outlet *outlet_new_pipewire (const gchar *name, GError **error);
Outlet *outlet_new_loopback (const gchar *path, GError **error);
