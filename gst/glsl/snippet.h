/* A shader without a main, read so that it can be spliced into a program beside others. glfx.h
 * describes what a snippet looks like. */
#pragma once

#include "glsl/types.h"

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
  /* It is a prototype that the snippet calls, not an argument of effect(). */
  gboolean sampled;
} GlfxInput;

typedef struct {
  gchar *name;
  gint initial;
  guint token;
} GlfxConstant;

typedef struct {
  const gchar *source;
  /* Unlike its address, no later snippet has it. */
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

/* Appends the source, with @prefix before each global name and with other values for the
 * constants. @numbers, unless NULL, replace the uniforms that are not arrays. Uniforms with a bit
 * in @relayed are read as GLFX_RELAYED and their name. Its lines stay as they are. */
void glfx_snippet_write (const GlfxSnippet *snippet, const gchar *prefix, const gint *constants,
    const gdouble *numbers, guint32 relayed, GString *out);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GlfxSnippet, glfx_snippet_free)
