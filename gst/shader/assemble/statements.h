/* Groups GLSL's tokens into directives, declarations and the rest. */
#pragma once

#include "glsl/tokens.h"

typedef enum {
  /* Any other code, up to a semicolon or a brace. */
  GLFX_STATEMENT_PLAIN,
  GLFX_STATEMENT_UNIFORM,
  /* attribute, varying, in or out */
  GLFX_STATEMENT_INTERFACE,
  /* const or struct */
  GLFX_STATEMENT_CONSTANT,
  /* #define or #undef, with a name */
  GLFX_STATEMENT_MACRO,
  /* #if, #ifdef or #ifndef */
  GLFX_STATEMENT_IF,
  /* #elif or #else */
  GLFX_STATEMENT_ELSE,
  GLFX_STATEMENT_ENDIF,
  GLFX_STATEMENT_OTHER_DIRECTIVE,
} GlfxStatementKind;

typedef struct {
  GlfxStatementKind kind;
  /* Its tokens are [start, end). */
  guint start;
  guint end;
} GlfxStatement;

/* Returns the token after the directive that starts at @first. */
const GlfxToken *glfx_read_directive (const GlfxToken *first, GlfxStatementKind *kind);

/* Returns an array of GlfxStatement, which between them hold every token. */
GArray *glfx_split_statements (const GArray *tokens);

/* Whether the token at @index is a name that @statement introduces: a variable, a function, a
 * struct or a macro, but no parameter or member. */
gboolean glfx_statement_declares (
    const GlfxStatement *statement, const GArray *tokens, guint index);

/* A hash table whose keys are GlfxToken pointers, compared by their text. */
GHashTable *glfx_token_table_new (GDestroyNotify free_value);
gpointer glfx_token_table_lookup (GHashTable *table, const gchar *text);
