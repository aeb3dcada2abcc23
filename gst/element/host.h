/* What a glfxbin tells the group inside it. The bin owns this. */
#pragma once

#include <gst/video/video.h>

#include "inputs/analysers.h"

typedef struct {
  /* Has the bin choose a new output before the group negotiates. Returns whether there is one. */
  gboolean (*reroute) (GstObject *bin);

  /* These two are for the streaming thread alone. This is the frames' format before the bin
   * repacked them. */
  const GstVideoFormatInfo *source_format;
  /* The frames leave the bin in system memory, so the group writes them there. */
  gboolean wants_system_memory;

  /* These two are accessed atomically. With this set, the group warns once when transparency is
   * lost in a format without alpha. */
  gboolean warns_of_alpha;
  /* The analysers that the bin now runs. */
  GlfxAnalyserSet analysers;
} GlfxHost;
