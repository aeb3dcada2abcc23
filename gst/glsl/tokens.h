/* Cuts GLSL into tokens. It is not preprocessed, and need not be valid. */
#pragma once

#include <glib.h>

typedef enum {
  GLFX_TOKEN_NAME,
  GLFX_TOKEN_NUMBER,
  GLFX_TOKEN_SYMBOL, /* one character */
} GlfxTokenKind;

typedef struct {
  GlfxTokenKind kind;
  /* Points into the source, so the token does not end with a NUL. */
  const gchar *text;
  gsize length;
  /* From 1. */
  guint line;
  /* On a # line, the # included. */
  gboolean in_directive;
  /* The # that begins such a line. */
  gboolean starts_directive;
  /* How many braces and parentheses enclose it, not counting those in directives. A brace or
   * parenthesis does not enclose itself. */
  gint depth;
} GlfxToken;

/* Returns an array of GlfxToken, without white space and comments, in linear time. One token of
 * length 0 lies past the last, so it is safe to look one ahead. */
GArray *glfx_tokenize (const gchar *source);

gboolean glfx_token_is (const GlfxToken *token, const gchar *text);
