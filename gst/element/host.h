/* What a glfxbin tells the group inside it. The bin owns this. */
#pragma once

#include <gst/video/video.h>

#include "inputs/analysers.h"

typedef struct {
  /* Has the bin choose a new output before the group negotiates. Returns whether there is one. */
  gboolean (*reroute) (GstObject *bin);

  /* These are for the streaming thread. First, what the frames were before the bin repacked them.
   */
  const GstVideoFormatInfo *source_format;
  /* The frames leave the bin in system memory, so the group writes them there. */
  gboolean wants_system_memory;

  /* These are atomic. The group warns, once, when a format without alpha loses some. */
  gboolean warns_of_alpha;
  /* The analysers that the bin now runs. */
  GlfxAnalyserSet analysers;
} GlfxHost;
