#include "shader/assemble/statements.h"

typedef struct {
  const gchar *word;
  GlfxStatementKind kind;
} Keyword;

static const Keyword directives[] = {
  { "define", GLFX_STATEMENT_MACRO },
  { "undef", GLFX_STATEMENT_MACRO },
  { "if", GLFX_STATEMENT_IF },
  { "ifdef", GLFX_STATEMENT_IF },
  { "ifndef", GLFX_STATEMENT_IF },
  { "elif", GLFX_STATEMENT_ELSE },
  { "else", GLFX_STATEMENT_ELSE },
  { "endif", GLFX_STATEMENT_ENDIF },
  { NULL, GLFX_STATEMENT_OTHER_DIRECTIVE },
};

static const Keyword qualifiers[] = {
  { "uniform", GLFX_STATEMENT_UNIFORM },
  { "attribute", GLFX_STATEMENT_INTERFACE },
  { "varying", GLFX_STATEMENT_INTERFACE },
  { "in", GLFX_STATEMENT_INTERFACE },
  { "out", GLFX_STATEMENT_INTERFACE },
  { "flat", GLFX_STATEMENT_INTERFACE },
  { "const", GLFX_STATEMENT_CONSTANT },
  { "struct", GLFX_STATEMENT_CONSTANT },
  { NULL, GLFX_STATEMENT_PLAIN },
};

static GlfxStatementKind
look_up (const Keyword *keywords, const GlfxToken *token)
{
  while (keywords->word && !glfx_token_is (token, keywords->word))
    keywords++;
  return keywords->kind;
}

static gboolean
is_one_of (const GlfxToken *token, const gchar *symbols)
{
  return token->kind == GLFX_TOKEN_SYMBOL && token->length > 0 && strchr (symbols, *token->text);
}

/* Each of the next functions returns the token after a statement. */

const GlfxToken *
glfx_read_directive (const GlfxToken *first, GlfxStatementKind *kind)
{
  const GlfxToken *end = first + 1;

  while (end->in_directive && !end->starts_directive)
    end++;
  *kind = end - first > 1 ? look_up (directives, first + 1) : GLFX_STATEMENT_OTHER_DIRECTIVE;
  if (*kind == GLFX_STATEMENT_MACRO && end - first < 3)
    *kind = GLFX_STATEMENT_OTHER_DIRECTIVE;
  return end;
}

static const GlfxToken *
read_declaration (const GlfxToken *first)
{
  const GlfxToken *token = first + 1;

  for (; token->length > 0 && token->depth >= first->depth; token++) {
    if (token->starts_directive && glfx_token_is (token + 1, "pragma"))
      break;
    if (token->in_directive || token->depth > first->depth)
      continue;
    /* A brace after a parenthesis opens a function with a const result. */
    if (is_one_of (token, ";") || (is_one_of (token, "{") && is_one_of (token - 1, ")")))
      return token + 1;
  }
  return token;
}

static const GlfxToken *
read_code (const GlfxToken *first, GlfxStatementKind *kind)
{
  const GlfxToken *token = first;
  gboolean has_layout = glfx_token_is (first, "layout");

  for (; token->length > 0 && !token->in_directive; token++) {
    if (token == first || (has_layout && token->depth == first->depth)) {
      *kind = look_up (qualifiers, token);
      /* Before GLSL 1.30, "flat" and "layout" are free for variables. */
      if (*kind != GLFX_STATEMENT_PLAIN && !is_one_of (token + 1, ".=+-*/["))
        return read_declaration (token);
      *kind = GLFX_STATEMENT_PLAIN;
    }
    if (is_one_of (token, ";{}"))
      return token + 1;
  }
  return token;
}

GArray *
glfx_split_statements (const GArray *tokens)
{
  GArray *statements = g_array_new (FALSE, FALSE, sizeof (GlfxStatement));
  const GlfxToken *base = &g_array_index (tokens, GlfxToken, 0);

  for (GlfxStatement statement = { 0 }; statement.start < tokens->len;
       statement.start = statement.end) {
    const GlfxToken *first = base + statement.start;
    const GlfxToken *end = first->in_directive ? glfx_read_directive (first, &statement.kind)
                                               : read_code (first, &statement.kind);

    statement.end = end - base;
    g_array_append_val (statements, statement);
  }
  return statements;
}

/* Whether @name is the type in "float[3] weights". */
static gboolean
is_array_type (const GlfxToken *name)
{
  return is_one_of (name + 1, "[") && name[2].length > 0 && is_one_of (name + 3, "]") &&
      name[4].kind == GLFX_TOKEN_NAME && !name[4].in_directive;
}

gboolean
glfx_statement_declares (const GlfxStatement *statement, const GArray *tokens, guint index)
{
  const GlfxToken *token = &g_array_index (tokens, GlfxToken, index);

  if (statement->kind == GLFX_STATEMENT_MACRO)
    return index == statement->start + 2;
  if (token->kind != GLFX_TOKEN_NAME || token->in_directive || index == statement->start ||
      token->depth != g_array_index (tokens, GlfxToken, statement->start).depth)
    return FALSE;
  return (token[-1].kind == GLFX_TOKEN_NAME || is_one_of (token - 1, ",]}")) &&
      is_one_of (token + 1, ";,=[({") && !is_array_type (token);
}

static guint
hash_token (gconstpointer key)
{
  const GlfxToken *token = key;
  guint hash = 0;

  for (gsize i = 0; i < token->length; i++)
    hash = hash * 131 + (guchar) token->text[i];
  return hash;
}

static gboolean
tokens_match (gconstpointer a, gconstpointer b)
{
  const GlfxToken *first = a, *second = b;

  return first->length == second->length && memcmp (first->text, second->text, first->length) == 0;
}

GHashTable *
glfx_token_table_new (GDestroyNotify free_value)
{
  return g_hash_table_new_full (hash_token, tokens_match, NULL, free_value);
}

gpointer
glfx_token_table_lookup (GHashTable *table, const gchar *text)
{
  return g_hash_table_lookup (table, &(GlfxToken){ .text = text, .length = strlen (text) });
}
