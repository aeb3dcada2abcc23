/* Evaluates arithmetic in tokens: the conditions of #if, and the sizes of ISF's targets. */
#pragma once

#include "glsl/tokens.h"

typedef struct GlfxExpression GlfxExpression;

struct GlfxExpression {
  const GlfxToken *at, *end;
  /* Division rounds toward zero. */
  gboolean is_integer;
  /* Returns the value of @name, which has just been read. It may consume more tokens by moving
   * `at`. */
  gdouble (*look_up) (GlfxExpression *expression, const GlfxToken *name);
  gpointer data;
  guint depth;
};

/* Returns NaN if the value is not known or the syntax is bad. */
gdouble glfx_expression_evaluate (GlfxExpression expression);

/* Consumes the next tokens if they spell @symbols, and returns whether they do. */
gboolean glfx_expression_accept (GlfxExpression *expression, const gchar *symbols);
