#include "shader/assemble/conditionals.h"

#include <math.h>

#include "glsl/expression.h"

/* How many macros that name other macros are followed. They may form a cycle. */
#define MAX_ALIASES 8

/* This file uses three-valued logic: 0, 1, and NaN for what only the compiler can know. */
typedef struct {
  gdouble is_defined, value;
  /* The name that it stands for, or NULL. */
  const GlfxToken *alias;
} Macro;

/* One #if, up to its #endif: whether the code around it is live, whether one of its branches has
 * been taken, and whether the current branch is live. */
typedef struct {
  gdouble outer, has_taken, is_live;
} Conditional;

typedef struct {
  GlfxPreprocessor preprocessor;
  GHashTable *macros;
} Scope;

static Macro
find_macro (const Scope *scope, const GlfxToken *name)
{
  const GlfxPreprocessor *preprocessor = &scope->preprocessor;
  const Macro *macro = g_hash_table_lookup (scope->macros, name);

  if (macro)
    return *macro;
  if (preprocessor->version && glfx_token_is (name, "__VERSION__"))
    return (Macro){ 1, preprocessor->version };
  if (preprocessor->version && glfx_token_is (name, "GL_ES"))
    return (Macro){ preprocessor->es, preprocessor->es };

  const gboolean may_be_given = !preprocessor->is_complete || strncmp (name->text, "GL_", 3) == 0 ||
      strncmp (name->text, "__", 2) == 0 ||
      (!preprocessor->version && glfx_token_is (name, "HW_PERFORMANCE"));
  return may_be_given ? (Macro){ NAN, NAN } : (Macro){ 0, 0 };
}

static gdouble
find_value (const Scope *scope, const GlfxToken *name)
{
  Macro macro = find_macro (scope, name);

  for (guint i = 0; macro.alias && i < MAX_ALIASES; i++)
    macro = find_macro (scope, macro.alias);
  return macro.value;
}

static gdouble
look_up (GlfxExpression *expression, const GlfxToken *name)
{
  if (!glfx_token_is (name, "defined"))
    return find_value (expression->data, name);

  const gboolean is_bracketed = glfx_expression_accept (expression, "(");
  if (expression->at == expression->end)
    return NAN;
  name = expression->at++;
  return !is_bracketed || glfx_expression_accept (expression, ")")
      ? find_macro (expression->data, name).is_defined
      : NAN;
}

/* Evaluates the condition of #if, #ifdef, #ifndef, #elif or #else. @word is the token after the
 * #. */
static gdouble
test (Scope *scope, const GlfxToken *word, const GlfxToken *end)
{
  gdouble value = 1;

  if (glfx_token_is (word, "if") || glfx_token_is (word, "elif"))
    value = glfx_expression_evaluate ((GlfxExpression){ word + 1, end, TRUE, look_up, scope });
  else if (!glfx_token_is (word, "else"))
    value = word + 1 < end
        ? find_macro (scope, word + 1).is_defined - glfx_token_is (word, "ifndef")
        : NAN;
  return isnan (value) ? NAN : value != 0;
}

/* Logical AND, in which 0 wins over NaN. */
static gdouble
both (gdouble a, gdouble b)
{
  return a == 0 || b == 0 ? 0 : a * b;
}

/* Notes a #define or an #undef. A macro's value is known only if it is a single number or name, as
 * the meaning of any other text depends on where it is expanded. */
static void
define (Scope *scope, const GlfxToken *word, const GlfxToken *end, gdouble is_live)
{
  Macro macro = { glfx_token_is (word, "define"), 0 };

  if (macro.is_defined)
    macro.value = word + 3 == end && word[2].kind == GLFX_TOKEN_NUMBER
        ? glfx_expression_evaluate ((GlfxExpression){ word + 2, end, TRUE })
        : NAN;
  if (macro.is_defined && word + 3 == end && word[2].kind == GLFX_TOKEN_NAME)
    macro.alias = word + 2;
  if (isnan (is_live))
    macro = (Macro){ NAN, NAN };
  g_hash_table_insert (scope->macros, (gpointer) (word + 1), g_memdup2 (&macro, sizeof macro));
}

/* Follows one directive or token, and returns FALSE if it is to be blanked. An #else or #endif
 * without its #if is left for the compiler to report. */
static gboolean
follow (Scope *scope, GArray *open, const GlfxToken *first, const GlfxToken *end,
    GlfxStatementKind kind)
{
  Conditional *top = &g_array_index (open, Conditional, open->len - 1);

  if (kind == GLFX_STATEMENT_IF) {
    const gdouble holds = test (scope, first + 1, end);

    g_array_append_vals (
        open, &(Conditional){ top->is_live, holds, both (top->is_live, holds) }, 1);
    return TRUE;
  }
  if (kind == GLFX_STATEMENT_ELSE && open->len > 1) {
    const gdouble holds = test (scope, first + 1, end);

    top->is_live = both (top->outer, both (1 - top->has_taken, holds));
    top->has_taken = 1 - both (1 - top->has_taken, 1 - holds);
  } else if (kind == GLFX_STATEMENT_ENDIF && open->len > 1) {
    g_array_set_size (open, open->len - 1);
  } else if (top->is_live == 0) {
    return FALSE;
  } else if (kind == GLFX_STATEMENT_MACRO) {
    define (scope, first + 1, end, top->is_live);
  }
  return TRUE;
}

void
glfx_code_drop_dead_branches (GlfxCode *code, GlfxPreprocessor preprocessor)
{
  g_autoptr (GHashTable) macros = glfx_token_table_new (g_free);
  g_autoptr (GArray) open = g_array_new (FALSE, FALSE, sizeof (Conditional));
  Scope scope = { preprocessor, macros };

  /* This walks tokens and not statements, because a directive may stand inside a declaration. */
  g_array_append_vals (open, &(Conditional){ 1, 1, 1 }, 1);
  for (const GlfxToken *first = glfx_code_token (code, 0), *end; first->length > 0; first = end) {
    GlfxStatementKind kind = GLFX_STATEMENT_PLAIN;

    end = first->starts_directive ? glfx_read_directive (first, &kind) : first + 1;
    if (follow (&scope, open, first, end, kind))
      continue;
    for (gchar *at = code->text->str + (first->text - code->text->str);
         at < end[-1].text + end[-1].length; at++)
      *at = *at == '\n' ? '\n' : ' ';
  }
  g_array_unref (code->tokens);
  g_array_unref (code->statements);
  glfx_code_seal (code);
}
