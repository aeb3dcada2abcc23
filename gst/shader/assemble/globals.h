/* The names that a shader declares outside its functions, and those that it gets for free. */
#pragma once

#include "shader/assemble/code.h"

/* A name's first declaration. */
typedef struct {
  const GlfxStatement *statement;
  /* The indices of the name's token and its type's. The type is the token before the statement's
   * first name. */
  guint name;
  guint type;
  /* The token where it is declared a second time, or 0. */
  guint repeat;
} GlfxGlobal;

/* Returns a token table of GlfxGlobal, which borrows from @code. */
GHashTable *glfx_list_globals (const GlfxCode *code);

/* Declares the built-in inputs, such as `tex` and `time`, that @code uses and does not declare
 * itself. */
GlfxCode *glfx_declare_inputs (const GlfxCode *code, gboolean is_vertex);

/* Lets only the first declaration of each uniform, attribute and varying count. */
GlfxCode *glfx_merge_declarations (const GlfxCode *code);

/* Adds the names of @code's uniforms to @lengths, each with its number of elements: 0 unless it is
 * an array whose size is plain to see. */
void glfx_list_uniforms (const GlfxCode *code, GHashTable *lengths);
