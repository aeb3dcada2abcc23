/* Finds, checks and loads the file of a network. */
#pragma once

#include "vision/network.h"

typedef struct {
  const gchar *file_name, *sha256;
} GlfxModelInfo;

typedef struct {
  GlfxNetwork *network;
  gchar *path;
  /* Says which model it is, and what to do about a fault in it. */
  gchar *advice;
} GlfxModel;

/* Loads @own, or the @usual file if that is NULL, unless @model has it already. */
gboolean glfx_model_load (
    GlfxModel *model, const GlfxModelInfo *usual, const gchar *own, GError **error);
void glfx_model_clear (GlfxModel *model);

/* The message for a model's `advice` and the cause of its fault. */
#define GLFX_MODEL_FAULT "Cannot use the model %s (%s)"
