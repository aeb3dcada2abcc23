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

/* Loads the file at the path @own, or the @usual file if that is NULL. Does nothing if @model has
 * already loaded the same path. */
gboolean glfx_model_load (
    GlfxModel *model, const GlfxModelInfo *usual, const gchar *own, GError **error);
void glfx_model_clear (GlfxModel *model);

/* The format of an error message. Its arguments are a model's `advice` and the cause. */
#define GLFX_MODEL_FAULT "Cannot use the model %s (%s)"
