/* Runs analysers at the bin's entrance: those that `effects` names, and those whose findings the
 * effects need and the frames come without. */
#pragma once

#include "bin/bintype.h"

/* @entrance is the bin's outer sink pad, whose target is the bin's field `sink`. The bin frees the
 * result. */
GlfxAnalysis *glfx_analysis_new (GlfxBin *bin, GstPad *entrance);
void glfx_analysis_free (GlfxAnalysis *self);
