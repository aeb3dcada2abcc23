#include "glsl/tokens.h"

#include <string.h>

typedef struct {
  const gchar *at;
  guint line;
  /* No token has been seen since the last line break that counts for the preprocessor. */
  gboolean at_line_start;
} Scanner;

/* Steps over a backslash that joins two lines. */
static gboolean
skip_continuation (Scanner *scanner)
{
  if (*scanner->at != '\\')
    return FALSE;

  const gchar *end = scanner->at + (scanner->at[1] == '\r' ? 2 : 1);
  if (*end != '\n')
    return FALSE;

  scanner->at = end + 1;
  scanner->line++;
  return TRUE;
}

static void
skip_line_comment (Scanner *scanner)
{
  while (*scanner->at && *scanner->at != '\n') {
    if (!skip_continuation (scanner))
      scanner->at++;
  }
}

static void
skip_block_comment (Scanner *scanner)
{
  for (scanner->at += 2; *scanner->at; scanner->at++) {
    if (scanner->at[0] == '*' && scanner->at[1] == '/') {
      scanner->at += 2;
      return;
    }
    scanner->line += *scanner->at == '\n';
  }
}

static void
skip_space (Scanner *scanner)
{
  for (;;) {
    const gchar *at = scanner->at;

    if (*at == '\n') {
      scanner->at++;
      scanner->line++;
      scanner->at_line_start = TRUE;
    } else if (g_ascii_isspace (*at) || *at == '\v') {
      scanner->at++;
    } else if (at[0] == '/' && at[1] == '/') {
      skip_line_comment (scanner);
    } else if (at[0] == '/' && at[1] == '*') {
      skip_block_comment (scanner);
    } else if (!skip_continuation (scanner)) {
      return;
    }
  }
}

static gboolean
is_name_character (gchar c)
{
  return g_ascii_isalnum (c) || c == '_';
}

static const gchar *
find_end_of_number (const gchar *start)
{
  gboolean is_hex = start[0] == '0' && g_ascii_tolower (start[1]) == 'x';
  const gchar *at = start + 1;

  while (is_name_character (*at) || *at == '.' ||
      ((*at == '+' || *at == '-') && !is_hex && g_ascii_tolower (at[-1]) == 'e'))
    at++;
  return at;
}

static GlfxToken
read_token (Scanner *scanner)
{
  const gchar *start = scanner->at;
  GlfxToken token = { .kind = GLFX_TOKEN_SYMBOL, .text = start, .line = scanner->line };

  if (g_ascii_isdigit (start[0]) || (start[0] == '.' && g_ascii_isdigit (start[1]))) {
    token.kind = GLFX_TOKEN_NUMBER;
    scanner->at = find_end_of_number (start);
  } else if (is_name_character (*start)) {
    token.kind = GLFX_TOKEN_NAME;
    while (is_name_character (*scanner->at))
      scanner->at++;
  } else {
    scanner->at++;
  }
  token.length = scanner->at - start;
  return token;
}

GArray *
glfx_tokenize (const gchar *source)
{
  GArray *tokens = g_array_new (FALSE, FALSE, sizeof (GlfxToken));
  Scanner scanner = { .at = source, .line = 1, .at_line_start = TRUE };
  gboolean in_directive = FALSE;
  gint depth = 0;

  for (skip_space (&scanner); *scanner.at; skip_space (&scanner)) {
    GlfxToken token = read_token (&scanner);
    gchar first = *token.text;

    if (scanner.at_line_start)
      in_directive = token.starts_directive = first == '#';
    scanner.at_line_start = FALSE;
    token.in_directive = in_directive;

    if (!in_directive && (first == ')' || first == '}') && depth > 0)
      depth--;
    token.depth = depth;
    if (!in_directive && (first == '(' || first == '{'))
      depth++;
    g_array_append_val (tokens, token);
  }

  GlfxToken end = { .kind = GLFX_TOKEN_SYMBOL, .text = scanner.at, .line = scanner.line };
  g_array_append_val (tokens, end);
  return g_array_set_size (tokens, tokens->len - 1);
}

gboolean
glfx_token_is (const GlfxToken *token, const gchar *text)
{
  return strncmp (token->text, text, token->length) == 0 && text[token->length] == '\0';
}
