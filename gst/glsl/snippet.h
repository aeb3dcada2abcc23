/* A shader without a main, read so that it can be spliced into a program beside others. glfx.h
 * describes what a snippet looks like. */
#pragma once

#include "glsl/types.h"

/* The prefix of a varying that carries a uniform's value from the vertex shader. */
#define GLFX_RELAYED "relayed_"

enum {
  GLFX_MAX_INPUTS = 6,
  GLFX_MAX_CONSTANTS = 6,
};

typedef struct {
  gchar *name;
  const GlfxType *type;
  /* More than 1 in an array. */
  guint length;
  /* Where its numbers start among those of the whole snippet. */
  guint offset;
} GlfxUniform;

typedef struct {
  gchar *name;
  /* The input is a function that the snippet calls at any point, not an argument of effect(). */
  gboolean sampled;
} GlfxInput;

typedef struct {
  gchar *name;
  gint initial;
  /* The index of the token that holds its value. */
  guint token;
} GlfxConstant;

typedef struct {
  const gchar *source;
  /* Identifies the snippet in cache keys, as its address could be reused by a later one. */
  guint serial;
  GArray *tokens;
  /* The names that it declares outside any function. */
  GHashTable *globals;
  GArray *uniforms;
  guint n_numbers;
  /* The arguments of effect() come first. */
  GlfxInput inputs[GLFX_MAX_INPUTS];
  guint n_inputs;
  GlfxConstant constants[GLFX_MAX_CONSTANTS];
  guint n_constants;
} GlfxSnippet;

/* @source must outlive the result. */
GlfxSnippet *glfx_snippet_parse (const gchar *source, GError **error);
void glfx_snippet_free (GlfxSnippet *snippet);

/* Appends the source, with @prefix before each global name and with @constants as the constants'
 * values. @numbers, unless NULL, replace the uniforms that are not arrays. If bit n of @relayed is
 * set, uniform n is read from its GLFX_RELAYED varying. Line numbers are kept. */
void glfx_snippet_write (const GlfxSnippet *snippet, const gchar *prefix, const gint *constants,
    const gdouble *numbers, guint32 relayed, GString *out);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GlfxSnippet, glfx_snippet_free)
