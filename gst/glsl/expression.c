#include "glsl/expression.h"

#include <math.h>
#include <string.h>

#define MAX_DEPTH 64

/* By rising precedence. "<=" and ">=" must come before "<" and ">", which would also match them. */
static const struct {
  const gchar *symbols;
  guint precedence;
} operators[] = { { "||", 1 }, { "&&", 2 }, { "==", 3 }, { "!=", 3 }, { "<=", 4 }, { ">=", 4 },
  { "<", 4 }, { ">", 4 }, { "+", 5 }, { "-", 5 }, { "*", 6 }, { "/", 6 }, { "%", 6 } };

static const struct {
  const gchar *name;
  gdouble (*of_one) (gdouble);
  gdouble (*of_two) (gdouble, gdouble);
} functions[] = { { "floor", floor }, { "ceil", ceil }, { "round", round }, { "abs", fabs },
  { "sqrt", sqrt }, { "min", NULL, fmin }, { "max", NULL, fmax }, { "pow", NULL, pow } };

static gdouble read_binary (GlfxExpression *self, guint least_precedence);

gboolean
glfx_expression_accept (GlfxExpression *expression, const gchar *symbols)
{
  const gsize count = strlen (symbols);

  if ((gsize) (expression->end - expression->at) < count ||
      strncmp (expression->at->text, symbols, count) != 0)
    return FALSE;
  expression->at += count;
  return TRUE;
}

static gdouble
read_name (GlfxExpression *self, const GlfxToken *name)
{
  for (gsize i = 0; i < G_N_ELEMENTS (functions) && !self->is_integer; i++) {
    if (!glfx_token_is (name, functions[i].name) || !glfx_expression_accept (self, "("))
      continue;

    const gdouble first = read_binary (self, 1);
    const gdouble second = functions[i].of_one ? 0
        : glfx_expression_accept (self, ",")   ? read_binary (self, 1)
                                               : NAN;
    if (!glfx_expression_accept (self, ")") || isnan (first + second))
      return NAN;
    return functions[i].of_one ? functions[i].of_one (first) : functions[i].of_two (first, second);
  }
  return self->look_up (self, name);
}

static gdouble
read_number (const GlfxExpression *self, const GlfxToken *token)
{
  gchar *end;
  const gdouble value = self->is_integer ? g_ascii_strtoull (token->text, &end, 0)
                                         : g_ascii_strtod (token->text, &end);

  return end == token->text + token->length ? value : NAN;
}

static gdouble
read_operand (GlfxExpression *self)
{
  gdouble value = NAN;

  if (self->at == self->end || self->depth == MAX_DEPTH)
    return NAN;

  const GlfxToken *token = self->at++;
  self->depth++;
  if (token->kind == GLFX_TOKEN_NUMBER) {
    value = read_number (self, token);
  } else if (token->kind == GLFX_TOKEN_NAME) {
    value = read_name (self, token);
  } else if (*token->text == '(') {
    value = read_binary (self, 1);
    value = glfx_expression_accept (self, ")") ? value : NAN;
  } else if (strchr ("+-!$", *token->text)) {
    value = read_operand (self);
    value = *token->text == '-'                 ? -value
        : *token->text == '!' && !isnan (value) ? value == 0
                                                : value;
  }
  self->depth--;
  return value;
}

static gdouble
apply (const GlfxExpression *self, const gchar *symbols, gdouble a, gdouble b)
{
  /* One operand can decide || or &&, even if the other is unknown. */
  if (*symbols == '|' && (fabs (a) > 0 || fabs (b) > 0))
    return 1;
  if (*symbols == '&' && (a == 0 || b == 0))
    return 0;
  if (isnan (a) || isnan (b))
    return NAN;
  switch (*symbols) {
    case '+':
      return a + b;
    case '-':
      return a - b;
    case '*':
      return a * b;
    case '/':
      return b == 0 ? NAN : self->is_integer ? trunc (a / b) : a / b;
    case '%':
      return fmod (a, b);
    case '|':
    case '&':
      return *symbols == '&';
    default:
      /* The comparisons: ==, !=, <=, >=, < and >. */
      return a == b ? symbols[1] == '=' && *symbols != '!'
                    : *symbols == '!' || *symbols == (a < b ? '<' : '>');
  }
}

/* Parses by precedence climbing: it consumes operators of at least this precedence. */
static gdouble
read_binary (GlfxExpression *self, guint least_precedence)
{
  gdouble value = read_operand (self);

  for (gsize i = 0; i < G_N_ELEMENTS (operators);) {
    if (operators[i].precedence >= least_precedence &&
        glfx_expression_accept (self, operators[i].symbols)) {
      value = apply (
          self, operators[i].symbols, value, read_binary (self, operators[i].precedence + 1));
      i = 0;
    } else {
      i++;
    }
  }
  return value;
}

gdouble
glfx_expression_evaluate (GlfxExpression expression)
{
  const gdouble value = read_binary (&expression, 1);

  return expression.at == expression.end ? value : NAN;
}
