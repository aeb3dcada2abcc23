/* An analyser that runs a network, and has the property `model`. */
#pragma once

#include "vision/analyser.h"
#include "vision/model.h"

#define GLFX_TYPE_NEURAL (glfx_neural_get_type ())
G_DECLARE_DERIVABLE_TYPE (GlfxNeural, glfx_neural, GLFX, NEURAL, GlfxAnalyser)

struct _GlfxNeuralClass {
  GlfxAnalyserClass parent_class;
  GlfxModelInfo model;
};
