/* A scalar, vector or matrix gets an initialiser. Arrays and structs have no initialiser that every
 * version of GLSL accepts, so statements after their declaration set them to zero. For each struct
 * there is a macro, glfx_zero_NAME, which does that to a variable of it. */
#include "shader/assemble/zeroing.h"

#include "shader/assemble/globals.h"

#define BASIC_TYPES "^(float|u?int|bool|[iub]?vec[234]|mat[234](x[234])?)$"

/* Tokens, by their index. */
typedef struct {
  guint type, name;
  /* The "[" before an array's length, or 0. */
  guint bracket;
} Variable;

typedef struct {
  const GlfxCode *code;
  GlfxCode *result;
  /* The tokens before this one are in the result. */
  guint n_copied;
  GRegex *basic_types;
  GHashTable *globals, *structs;
  GString *in_main;
} Zeroing;

static gboolean
is_at (const Zeroing *self, guint index, const gchar *text)
{
  return index < self->code->tokens->len &&
      glfx_token_is (glfx_code_token (self->code, index), text);
}

static void
copy_up_to (Zeroing *self, guint end)
{
  glfx_code_copy (self->result, self->code, self->n_copied, end);
  self->n_copied = end;
}

static gchar *
dup_text (const Zeroing *self, guint first, guint last)
{
  const GlfxToken *start = glfx_code_token (self->code, first),
                  *end = glfx_code_token (self->code, last);

  return g_strdelimit (g_strndup (start->text, end->text + end->length - start->text), "\n", ' ');
}

/* NULL unless the token is the name of a macro. */
static const GlfxGlobal *
find_macro (const Zeroing *self, guint index)
{
  const GlfxGlobal *global =
      g_hash_table_lookup (self->globals, glfx_code_token (self->code, index));

  return global && global->statement->kind == GLFX_STATEMENT_MACRO ? global : NULL;
}

/* Whether the token is a scalar, vector or matrix type, or a macro for one, as after "#define V
 * vec3". */
static gboolean
is_basic_type (const Zeroing *self, guint index)
{
  const GlfxGlobal *macro = find_macro (self, index);
  const gboolean is_alias = macro && !macro->repeat && macro->name + 2 == macro->statement->end;
  const GlfxToken *token = glfx_code_token (self->code, is_alias ? macro->name + 1 : index);

  return g_regex_match_full (self->basic_types, token->text, token->length, 0, 0, NULL, NULL);
}

static gboolean
is_struct (const Zeroing *self, guint index)
{
  return g_hash_table_contains (self->structs, glfx_code_token (self->code, index));
}

/* The "]" that ends the length after @bracket, or 0 if there is no plain one. */
static guint
find_closing_bracket (const Zeroing *self, guint bracket)
{
  for (guint i = bracket + 1; i < MIN (bracket + 32, self->code->tokens->len); i++) {
    if (glfx_code_token (self->code, i)->in_directive || is_at (self, i, "["))
      break;
    if (is_at (self, i, "]"))
      return i > bracket + 1 ? i : 0;
  }
  return 0;
}

/* Reads the variables that a declaration of @type lists from @start on, and adds those without an
 * initialiser to @variables. Returns the token that ends the list. */
static guint
read_variables (const Zeroing *self, guint type, guint start, GArray *variables)
{
  const guint shared = is_at (self, start, "[") && find_closing_bracket (self, start) ? start : 0;
  const gint depth = glfx_code_token (self->code, type)->depth;
  guint i = start = shared ? find_closing_bracket (self, shared) + 1 : start;

  for (; i < self->code->tokens->len && !is_at (self, i, ";") && !is_at (self, i, "{"); i++) {
    const GlfxToken *token = glfx_code_token (self->code, i);
    const guint end = is_at (self, i + 1, "[") ? find_closing_bracket (self, i + 1) : i;

    if (token->depth == depth && token->kind == GLFX_TOKEN_NAME && !token->in_directive &&
        (i == start || is_at (self, i - 1, ",")) && !find_macro (self, i) && end > 0 &&
        (is_at (self, end + 1, ",") || is_at (self, end + 1, ";")) && !(shared && end > i))
      g_array_append_vals (variables, &(Variable){ type, i, end > i ? i + 1 : shared }, 1);
  }
  return i;
}

/* Appends statements that set @variable to zero. @owner is "" or, for a member, the struct's
 * variable and a dot. */
static void
append_zeroing (const Zeroing *self, GString *text, const gchar *owner, Variable variable)
{
  g_autofree gchar *type = dup_text (self, variable.type, variable.type),
                   *name = dup_text (self, variable.name, variable.name);
  g_autofree gchar *counter = g_strdup_printf ("glfx_i%u", variable.name);
  g_autofree gchar *target = variable.bracket ? g_strdup_printf ("%s%s[%s]", owner, name, counter)
                                              : g_strconcat (owner, name, NULL);

  if (variable.bracket) {
    g_autofree gchar *length =
        dup_text (self, variable.bracket + 1, find_closing_bracket (self, variable.bracket) - 1);

    g_string_append_printf (
        text, "for (int %s = 0; %s < int (%s); %s++) ", counter, counter, length, counter);
  }
  if (is_struct (self, variable.type))
    g_string_append_printf (text, "glfx_zero_%s (%s) ", type, target);
  else
    g_string_append_printf (text, "%s = %s (0); ", target, type);
}

/* The type of the declaration that starts at @index, or G_MAXUINT if none does. */
static guint
find_type (const Zeroing *self, guint index)
{
  index +=
      is_at (self, index, "highp") || is_at (self, index, "mediump") || is_at (self, index, "lowp");
  return index < self->code->tokens->len && (is_basic_type (self, index) || is_struct (self, index))
      ? index
      : G_MAXUINT;
}

/* Defines the macro of the struct whose name is at @name, and returns the token after its body.
 * Members under an #if may not be there, and are left as they are. */
static guint
read_struct (Zeroing *self, guint name)
{
  g_autoptr (GArray) members = g_array_new (FALSE, FALSE, sizeof (Variable));
  g_autoptr (GString) statements = g_string_new (NULL);
  g_autofree gchar *text = dup_text (self, name, name);
  gint n_conditions = 0;
  guint i = name + 2;

  for (; i < self->code->tokens->len && !is_at (self, i, "}"); i++) {
    const GlfxToken *token = glfx_code_token (self->code, i);
    GlfxStatementKind kind = GLFX_STATEMENT_PLAIN;

    if (token->starts_directive)
      glfx_read_directive (token, &kind);
    n_conditions += (kind == GLFX_STATEMENT_IF) - (kind == GLFX_STATEMENT_ENDIF);
    if (!token->in_directive && n_conditions == 0 && find_type (self, i) == i)
      i = read_variables (self, i, i + 1, members);
  }
  for (guint m = 0; m < members->len; m++)
    append_zeroing (self, statements, "glfx_it.", g_array_index (members, Variable, m));
  copy_up_to (self, name - 1);
  glfx_code_add (self->result, "#undef glfx_zero_%s\n#define glfx_zero_%s(glfx_it) { %s}\n", text,
      text, statements->str);
  g_hash_table_add (self->structs, (gpointer) glfx_code_token (self->code, name));
  return i + 1;
}

/* Sets the variables of one declaration to zero, and returns the token that ends it. Arrays and
 * structs are left as they are unless the place @allows_statements. */
static guint
zero_variables (Zeroing *self, guint type, guint start, gboolean allows_statements)
{
  g_autoptr (GArray) variables = g_array_new (FALSE, FALSE, sizeof (Variable));
  g_autoptr (GString) statements = g_string_new (NULL);
  const guint end = read_variables (self, type, start, variables);
  const GlfxToken *token = glfx_code_token (self->code, type);

  for (guint i = 0; i < variables->len; i++) {
    const Variable variable = g_array_index (variables, Variable, i);

    if (variable.bracket || is_struct (self, type)) {
      append_zeroing (self, statements, "", variable);
    } else {
      copy_up_to (self, variable.name + 1);
      glfx_code_add (self->result, "= %.*s (0)\n", (gint) token->length, token->text);
    }
  }
  if (statements->len == 0 || !allows_statements || !is_at (self, end, ";"))
    return end;

  copy_up_to (self, end + 1);
  if (token->depth > 0) {
    glfx_code_add (self->result, "%s\n", statements->str);
  } else {
    /* Only the preprocessor knows whether this declaration is in force. */
    glfx_code_add (self->result, "void glfx_fill%u () { %s}\n#define GLFX_FILLS%u\n", end,
        statements->str, end);
    g_string_append_printf (
        self->in_main, "#ifdef GLFX_FILLS%u\nglfx_fill%u ();\n#endif\n", end, end);
  }
  return end;
}

gchar *
glfx_copy_zeroed (GlfxCode *result, const GlfxCode *code)
{
  g_autoptr (GRegex) basic_types = g_regex_new (BASIC_TYPES, G_REGEX_RAW, 0, NULL);
  g_autoptr (GHashTable) globals = glfx_list_globals (code), structs = glfx_token_table_new (NULL);
  Zeroing self = { code, result, 0, basic_types, globals, structs, g_string_new (NULL) };
  gboolean starts_statement = TRUE;

  for (guint i = 0; i < code->tokens->len; i++) {
    if (glfx_code_token (code, i)->in_directive)
      continue;

    const gboolean starts_loop = i >= 2 && is_at (&self, i - 2, "for");
    const guint type = starts_statement || starts_loop ? find_type (&self, i) : G_MAXUINT;
    if (is_at (&self, i, "struct") && is_at (&self, i + 2, "{"))
      i = zero_variables (&self, i + 1, read_struct (&self, i + 1), starts_statement);
    else if (is_at (&self, i, "struct"))
      while (i < code->tokens->len && !is_at (&self, i, "}"))
        i++;
    else if (type != G_MAXUINT)
      i = zero_variables (&self, type, type + 1, !starts_loop);
    starts_statement = is_at (&self, i, ";") || is_at (&self, i, "{") || is_at (&self, i, "}");
  }
  copy_up_to (&self, code->tokens->len);
  return g_string_free (self.in_main, FALSE);
}
