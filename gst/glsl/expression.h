/* Works out arithmetic in tokens: the conditions of #if, and the sizes of ISF's targets. */
#pragma once

#include "glsl/tokens.h"

typedef struct GlfxExpression GlfxExpression;

struct GlfxExpression {
  const GlfxToken *at, *end;
  /* Division rounds toward zero. */
  gboolean is_integer;
  /* Gives the value of the name before `at`, and may move on over more tokens. */
  gdouble (*look_up) (GlfxExpression *expression, const GlfxToken *name);
  gpointer data;
  guint depth;
};

/* NaN stands for a value that is not known, and for bad syntax. */
gdouble glfx_expression_evaluate (GlfxExpression expression);

/* Moves on if the next tokens spell @symbols. */
gboolean glfx_expression_accept (GlfxExpression *expression, const gchar *symbols);
