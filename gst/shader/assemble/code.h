/* GLSL that is being put together, and that knows where each of its lines came from.
 *
 * A piece of code is written, then sealed, then read. Each step of assembly reads one and writes
 * another. Copying leaves comments behind, so what they hold never reaches a driver. Drivers
 * disagree about #line, so it is not used: their logs are translated instead. */
#pragma once

#include "shader/assemble/statements.h"

typedef struct {
  /* Borrowed from a GlfxSource. NULL for a line that the user did not write. */
  const gchar *name;
  guint line;
} GlfxPlace;

typedef struct {
  GString *text;
  /* A GlfxPlace for each line. */
  GArray *places;
  /* Whether more tokens may go on the last line. */
  gboolean line_is_open;

  /* Once sealed: GlfxToken and GlfxStatement. */
  GArray *tokens;
  GArray *statements;
} GlfxCode;

GlfxCode *glfx_code_new (void);
/* Sealed, and with its comments. */
GlfxCode *glfx_code_from_text (const gchar *name, const gchar *text);
void glfx_code_free (GlfxCode *code);

/* Adds generated text, in whole lines that each end with "\n". */
void glfx_code_add (GlfxCode *code, const gchar *format, ...) G_GNUC_PRINTF (2, 3);
/* Adds the tokens of @from that lie in [@start, @end). */
void glfx_code_copy (GlfxCode *code, const GlfxCode *from, guint start, guint end);
/* The same, replacing names by @renames: pairs of old and new, and then NULL. */
void glfx_code_copy_renamed (
    GlfxCode *code, const GlfxCode *from, guint start, guint end, const gchar *const *renames);
/* Ends the writing, and splits the text into tokens and statements. Returns @code. */
GlfxCode *glfx_code_seal (GlfxCode *code);

/* @index may be one past the last token. */
static inline const GlfxToken *
glfx_code_token (const GlfxCode *code, guint index)
{
  return &g_array_index (code->tokens, GlfxToken, index);
}

static inline const GlfxStatement *
glfx_code_statement (const GlfxCode *code, guint index)
{
  return &g_array_index (code->statements, GlfxStatement, index);
}

/* The first token that is @text, or the number of tokens. */
guint glfx_code_find (const GlfxCode *code, const gchar *text);
gboolean glfx_code_mentions (const GlfxCode *code, const gchar *text);
gboolean glfx_code_is_directive (
    const GlfxCode *code, const GlfxStatement *statement, const gchar *name);

/* Sets an error that begins with the place of a token, and returns FALSE. */
gboolean glfx_code_fail (const GlfxCode *code, guint token, const gchar *message, GError **error);
/* A compiler's @log about @code, in terms of the user's files and lines. */
gchar *glfx_code_explain_log (const GlfxCode *code, const gchar *log);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GlfxCode, glfx_code_free)
