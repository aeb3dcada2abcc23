/* Finds the code that the preprocessor will leave out, so that no decision rests on it. */
#pragma once

#include "shader/assemble/code.h"

typedef struct {
  /* No more code will be joined to this, so a macro that it does not define is undefined. */
  gboolean is_complete;
  /* The number after #version, or 0 while it is not known. */
  guint version;
  gboolean es;
} GlfxPreprocessor;

/* Blanks the branches that are surely off, in sealed @code. Their directives stay. */
void glfx_code_drop_dead_branches (GlfxCode *code, GlfxPreprocessor preprocessor);
