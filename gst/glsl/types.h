/* The types that a uniform can have. */
#pragma once

#include <glib.h>

#define GLFX_MAX_TYPE_WIDTH 16

typedef enum {
  GLFX_KIND_FLOAT,
  GLFX_KIND_MATRIX,
  GLFX_KIND_INT,
  GLFX_KIND_UINT,
  GLFX_KIND_BOOL,
  GLFX_KIND_SAMPLER,
} GlfxKind;

typedef struct {
  const gchar *name;
  guint gl_enum;
  GlfxKind kind;
  guint columns, rows;
} GlfxType;

/* Ends with one that has no name. */
extern const GlfxType glfx_types[];

#define GLFX_TYPE_WIDTH(type) ((type)->columns * (type)->rows)
