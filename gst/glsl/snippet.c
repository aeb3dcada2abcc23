#include "glsl/snippet.h"

#include <gst/gst.h>

#include "glsl/tokens.h"

enum {
  MAX_ARRAY_LENGTH = 1024
};

/* Past either end lies an empty token, so patterns need no bounds checks. */
static const GlfxToken *
token_at (const GlfxSnippet *snippet, guint index)
{
  static const GlfxToken none = { .kind = GLFX_TOKEN_SYMBOL, .text = "" };

  return index < snippet->tokens->len ? &g_array_index (snippet->tokens, GlfxToken, index) : &none;
}

static gboolean
is (const GlfxSnippet *snippet, guint index, const gchar *text)
{
  return glfx_token_is (token_at (snippet, index), text);
}

static gchar *
copy_text (const GlfxSnippet *snippet, guint index)
{
  return g_strndup (token_at (snippet, index)->text, token_at (snippet, index)->length);
}

static gboolean
refuse (const GlfxSnippet *snippet, guint index, const gchar *fault, GError **error)
{
  g_autofree gchar *name = copy_text (snippet, index);

  g_set_error (error, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_FAILED, "line %u: \"%s\" %s",
      token_at (snippet, index)->line, name, fault);
  return FALSE;
}

static gboolean
read_integer (const GlfxSnippet *snippet, guint index, gint min, gint max, gint64 *value)
{
  g_autofree gchar *text = copy_text (snippet, index);

  return g_ascii_string_to_signed (text, 10, min, max, value, NULL);
}

/* Whether the token is the name in a #define or in a declaration outside any function. */
static gboolean
is_declared_here (const GlfxSnippet *snippet, guint index)
{
  const GlfxToken *token = token_at (snippet, index), *before = token_at (snippet, index - 1);
  const GlfxToken *after = token_at (snippet, index + 1);

  if (token->kind != GLFX_TOKEN_NAME)
    return FALSE;
  if (token->in_directive)
    return is (snippet, index - 1, "define");
  return token->depth == 0 && !before->in_directive && !is (snippet, index - 2, "precision") &&
      (before->kind == GLFX_TOKEN_NAME || glfx_token_is (before, ",")) &&
      after->kind == GLFX_TOKEN_SYMBOL && strchr ("(;=[,{", *after->text);
}

/* @type and @name are indices of tokens. */
static gboolean
add_uniform (GlfxSnippet *snippet, guint type, guint name, GError **error)
{
  gint64 length = 1;

  if (is (snippet, name + 1, "[") &&
      !read_integer (snippet, name + 2, 1, MAX_ARRAY_LENGTH, &length))
    return refuse (snippet, name, "needs a plain number as its length, at most 1024", error);

  for (const GlfxType *known = glfx_types; known->name; known++) {
    if (is (snippet, type, known->name)) {
      const GlfxUniform uniform = { copy_text (snippet, name), known, length, snippet->n_numbers };

      g_array_append_val (snippet->uniforms, uniform);
      snippet->n_numbers += GLFX_TYPE_WIDTH (known) * length;
      return TRUE;
    }
  }
  return refuse (snippet, type, "is not a type that an effect's uniform can have", error);
}

static gboolean
add_input (GlfxSnippet *snippet, guint name, gboolean sampled, GError **error)
{
  if (snippet->n_inputs == GLFX_MAX_INPUTS)
    return refuse (snippet, name, "is beyond the limit of 6 inputs", error);

  guint place = snippet->n_inputs++;
  for (; !sampled && place > 0 && snippet->inputs[place - 1].sampled; place--)
    snippet->inputs[place] = snippet->inputs[place - 1];
  snippet->inputs[place] = (GlfxInput){ copy_text (snippet, name), sampled };
  return TRUE;
}

static gboolean
add_arguments (GlfxSnippet *snippet, guint function, GError **error)
{
  for (guint i = function + 2; token_at (snippet, i)->depth > 0; i++) {
    if (is (snippet, i - 1, "vec4") && !add_input (snippet, i, FALSE, error))
      return FALSE;
  }
  return TRUE;
}

/* Records "const int NAME = 1;" as a constant that can be overridden. The name must start with a
 * capital, and only the first GLFX_MAX_CONSTANTS count. */
static void
add_constant (GlfxSnippet *snippet, guint name)
{
  gint64 value;

  if (snippet->n_constants < GLFX_MAX_CONSTANTS && is (snippet, name + 3, ";") &&
      g_ascii_isupper (*token_at (snippet, name)->text) &&
      read_integer (snippet, name + 2, 0, G_MAXINT, &value))
    snippet->constants[snippet->n_constants++] =
        (GlfxConstant){ copy_text (snippet, name), value, name + 2 };
}

/* Whether "vec4 NAME (vec2 p);" stands here, with no body further down. */
static gboolean
is_sampled_input (const GlfxSnippet *snippet, guint name)
{
  if (!is (snippet, name - 1, "vec4") || !is (snippet, name + 2, "vec2") ||
      !is (snippet, name + 4, ")") || !is (snippet, name + 5, ";"))
    return FALSE;

  g_autofree gchar *text = copy_text (snippet, name);
  for (guint i = name + 1; i < snippet->tokens->len; i++) {
    if (is (snippet, i, text) && is_declared_here (snippet, i))
      return FALSE;
  }
  return TRUE;
}

static gboolean
read_declarations (GlfxSnippet *snippet, GError **error)
{
  gboolean in_uniform = FALSE;
  guint type = 0;

  for (guint i = 0; i < snippet->tokens->len; i++) {
    if (is (snippet, i, "uniform") || is (snippet, i, ";"))
      in_uniform = is (snippet, i, "uniform");
    if (!is_declared_here (snippet, i))
      continue;

    gboolean read = TRUE;
    g_hash_table_add (snippet->globals, copy_text (snippet, i));
    if (!is (snippet, i - 1, ","))
      type = i - 1;

    if (in_uniform)
      read = add_uniform (snippet, type, i, error);
    else if (is (snippet, i, "effect"))
      read = add_arguments (snippet, i, error);
    else if (is_sampled_input (snippet, i))
      read = add_input (snippet, i, TRUE, error);
    else if (is (snippet, i - 2, "const") && is (snippet, i - 1, "int"))
      add_constant (snippet, i);
    if (!read)
      return FALSE;
  }
  return TRUE;
}

static void
clear_uniform (gpointer data)
{
  GlfxUniform *uniform = data;

  g_free (uniform->name);
}

GlfxSnippet *
glfx_snippet_parse (const gchar *source, GError **error)
{
  static gint n_parsed;
  g_autoptr (GlfxSnippet) snippet = g_new0 (GlfxSnippet, 1);

  snippet->source = source;
  snippet->serial = g_atomic_int_add (&n_parsed, 1);
  snippet->tokens = glfx_tokenize (source);
  snippet->globals = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  snippet->uniforms = g_array_new (FALSE, FALSE, sizeof (GlfxUniform));
  g_array_set_clear_func (snippet->uniforms, clear_uniform);

  if (!read_declarations (snippet, error))
    return NULL;
  if (!g_hash_table_contains (snippet->globals, "effect")) {
    g_set_error_literal (
        error, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_FAILED, "it has no function called \"effect\"");
    return NULL;
  }
  return g_steal_pointer (&snippet);
}

void
glfx_snippet_free (GlfxSnippet *snippet)
{
  for (guint i = 0; i < snippet->n_inputs; i++)
    g_free (snippet->inputs[i].name);
  for (guint i = 0; i < snippet->n_constants; i++)
    g_free (snippet->constants[i].name);
  g_array_unref (snippet->uniforms);
  g_hash_table_unref (snippet->globals);
  g_array_unref (snippet->tokens);
  g_free (snippet);
}

/* Returns the uniform that the token at @index reads, unless that is an array or a sampler. */
static const GlfxUniform *
find_plain_uniform (const GlfxSnippet *snippet, guint index)
{
  for (guint i = 0; i < snippet->uniforms->len && !is_declared_here (snippet, index); i++) {
    const GlfxUniform *uniform = &g_array_index (snippet->uniforms, GlfxUniform, i);

    if (is (snippet, index, uniform->name) && uniform->length == 1 &&
        uniform->type->kind != GLFX_KIND_SAMPLER)
      return uniform;
  }
  return NULL;
}

static void
write_literal (const GlfxUniform *uniform, const gdouble *numbers, GString *out)
{
  gchar text[G_ASCII_DTOSTR_BUF_SIZE];

  g_string_append (out, uniform->type->name);
  for (guint i = 0; i < GLFX_TYPE_WIDTH (uniform->type); i++)
    g_string_append_printf (out, "%s%s", i == 0 ? " (" : ", ",
        g_ascii_formatd (text, sizeof text, "%.8e", numbers[uniform->offset + i]));
  g_string_append_c (out, ')');
}

void
glfx_snippet_write (const GlfxSnippet *snippet, const gchar *prefix, const gint *constants,
    const gdouble *numbers, guint32 relayed, GString *out)
{
  guint line = 1, next_constant = 0;
  const gchar *end = snippet->source;

  for (guint i = 0; i < snippet->tokens->len; i++) {
    const GlfxToken *token = token_at (snippet, i);
    g_autofree gchar *text = copy_text (snippet, i);

    for (; line < token->line; line++)
      g_string_append_c (out, '\n');
    if (token->text != end)
      g_string_append_c (out, ' ');
    end = token->text + token->length;

    const gboolean global =
        g_hash_table_contains (snippet->globals, text) && !is (snippet, i - 1, ".");
    const GlfxUniform *uniform = global ? find_plain_uniform (snippet, i) : NULL;
    const gssize index =
        uniform ? uniform - &g_array_index (snippet->uniforms, GlfxUniform, 0) : G_MAXSSIZE;

    if (next_constant < snippet->n_constants && snippet->constants[next_constant].token == i)
      g_string_append_printf (out, "%d", constants[next_constant++]);
    else if (uniform && numbers)
      write_literal (uniform, numbers, out);
    else if (global)
      g_string_append_printf (
          out, "%s%s%s", index < 32 && relayed & 1U << index ? GLFX_RELAYED : "", prefix, text);
    else
      g_string_append (out, text);
  }
  g_string_append_c (out, '\n');
}
