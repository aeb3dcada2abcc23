#include "shader/assemble/modifier.h"

#include "shader/assemble/hoist.h"
#include "shader/assemble/source.h"

#define NOWHERE G_MAXUINT

typedef enum {
  PART_HEADER,
  PART_BODY,
  N_PARTS,
} Part;

static const gchar *const markers[N_PARTS] = { "header modifier here", "body modifier here" };

static gboolean
is_body_pragma (const GlfxCode *code, const GlfxStatement *statement)
{
  if (!glfx_code_is_directive (code, statement, "pragma") || statement->end - statement->start < 3)
    return FALSE;

  const GlfxToken *word = glfx_code_token (code, statement->start + 2);
  return word->length == strlen ("body") &&
      g_ascii_strncasecmp (word->text, "body", word->length) == 0;
}

/* The statement that is the pragma, from @from on, or NOWHERE. */
static guint
find_pragma (const GlfxCode *code, guint from)
{
  for (guint i = from; i < code->statements->len; i++) {
    if (is_body_pragma (code, glfx_code_statement (code, i)))
      return i;
  }
  return NOWHERE;
}

static gboolean
check_pragma (const GlfxCode *modifier, guint pragma, GError **error)
{
  if (pragma == NOWHERE)
    return TRUE;

  const GlfxStatement *first = glfx_code_statement (modifier, pragma);
  guint second = find_pragma (modifier, pragma + 1);
  if (first->end - first->start > 3)
    return glfx_code_fail (modifier, first->start, "#pragma body needs a line to itself", error);
  return second == NOWHERE ||
      glfx_code_fail (modifier, glfx_code_statement (modifier, second)->start,
          "a second #pragma body; a modifier has at most one", error);
}

static gboolean
opens_function (const GlfxCode *code, const GlfxStatement *statement)
{
  const GlfxToken *first = glfx_code_token (code, statement->start);

  return statement->kind == GLFX_STATEMENT_PLAIN && statement->end - statement->start >= 5 &&
      first[0].kind == GLFX_TOKEN_NAME && first[1].kind == GLFX_TOKEN_NAME &&
      !glfx_token_is (first, "else") && glfx_token_is (first + 2, "(") &&
      !glfx_token_is (first + 1, "if") && !glfx_token_is (first + 1, "for") &&
      glfx_token_is (glfx_code_token (code, statement->end - 1), "{");
}

/* Catches mistakes that a compiler would describe badly, or blame on the code that follows them. */
static gboolean
check_statement (
    const GlfxCode *modifier, const GlfxStatement *statement, gboolean in_body, GError **error)
{
  const GlfxToken *first = glfx_code_token (modifier, statement->start);

  if (statement->kind == GLFX_STATEMENT_UNIFORM &&
      !glfx_token_is (glfx_code_token (modifier, statement->end - 1), ";"))
    return glfx_code_fail (modifier, statement->start, "this declaration has no semicolon", error);
  if (glfx_token_is (first, "void") &&
      (glfx_token_is (first + 1, "main") || glfx_token_is (first + 1, "mainImage")))
    return glfx_code_fail (modifier, statement->start,
        "this is a whole shader, not a modifier; give it as fragment-location or vertex-location",
        error);
  if (in_body && opens_function (modifier, statement))
    return glfx_code_fail (modifier, statement->start,
        "a function belongs in the header: put a line \"#pragma body\" after it", error);
  return TRUE;
}

/* Writes the modifier's header and body, with the body's declarations leading the header. */
static gboolean
split (const GlfxCode *modifier, GlfxCode *const parts[N_PARTS], GError **error)
{
  g_autofree gboolean *chosen = g_new0 (gboolean, modifier->statements->len);
  guint pragma = find_pragma (modifier, 0);

  if (!check_pragma (modifier, pragma, error))
    return FALSE;
  for (guint i = 0; i < modifier->statements->len; i++) {
    const GlfxStatement *statement = glfx_code_statement (modifier, i);
    const gboolean in_body = pragma == NOWHERE || i > pragma;

    if (!check_statement (modifier, statement, in_body, error))
      return FALSE;
    chosen[i] = in_body &&
        (statement->kind == GLFX_STATEMENT_UNIFORM || statement->kind == GLFX_STATEMENT_INTERFACE);
  }

  g_autoptr (GlfxCode) rest = glfx_code_new ();
  guint body = 0;
  glfx_hoist (modifier, chosen, parts[PART_HEADER], rest);
  pragma = find_pragma (glfx_code_seal (rest), 0);
  if (pragma != NOWHERE) {
    glfx_code_copy (parts[PART_HEADER], rest, 0, glfx_code_statement (rest, pragma)->start);
    body = glfx_code_statement (rest, pragma)->end;
  }
  glfx_code_copy (parts[PART_BODY], rest, body, rest->tokens->len);
  return TRUE;
}

/* Compares the text from @at to @end with @marker, whatever their spaces and letter case. */
static gboolean
is_marker (const gchar *at, const gchar *end, const gchar *marker)
{
  for (; at < end; at++) {
    marker += *marker == ' ';
    if (!g_ascii_isspace (*at) && g_ascii_tolower (*at) != *marker++)
      return FALSE;
  }
  return *marker == '\0';
}

/* Counts the // comments that are @marker in the gap before the token at @index. A gap holds
 * nothing but white space and comments. */
static guint
count_markers_before (const GlfxCode *shader, guint index, const gchar *marker)
{
  const GlfxToken *token = glfx_code_token (shader, index);
  const gchar *at = index > 0 ? token[-1].text + token[-1].length : shader->text->str;
  guint count = 0;

  while (at < token->text) {
    if (at[0] == '/' && at[1] == '/') {
      const gchar *end = at + strcspn (at, "\n");
      count += is_marker (at + 2, end, marker);
      at = end;
    } else if (at[0] == '/' && at[1] == '*') {
      for (at += 2; at < token->text && (at[0] != '*' || at[1] != '/');)
        at++;
      at += at < token->text ? 2 : 0;
    } else {
      at++;
    }
  }
  return count;
}

/* Sets @found to the token that follows the marker. */
static gboolean
find_marker (const GlfxCode *shader, Part part, guint *found, GError **error)
{
  const gchar *name = g_array_index (shader->places, GlfxPlace, 0).name;
  guint count = 0;

  for (guint i = 0; i <= shader->tokens->len; i++) {
    guint here = count_markers_before (shader, i, markers[part]);
    if (here > 0)
      *found = i;
    count += here;
  }
  return count == 1 ||
      glfx_shader_fail (error, "%s: the modifier needs one marker \"// %s\" to go to, but finds %u",
          name, markers[part], count);
}

GlfxCode *
glfx_modifier_insert (const GlfxCode *modifier, const GlfxCode *shader, GError **error)
{
  g_autoptr (GlfxCode) header = glfx_code_new ();
  g_autoptr (GlfxCode) body = glfx_code_new ();
  GlfxCode *const parts[N_PARTS] = { header, body };
  g_autoptr (GlfxCode) result = glfx_code_new ();
  guint copied = 0;

  if (!split (modifier, parts, error))
    return NULL;
  for (Part part = 0; part < N_PARTS; part++) {
    guint marker = 0;

    if (glfx_code_seal (parts[part])->tokens->len == 0)
      continue;
    if (!find_marker (shader, part, &marker, error))
      return NULL;
    if (marker < copied) {
      glfx_code_fail (shader, marker, "the body's marker must come after the header's", error);
      return NULL;
    }
    glfx_code_copy (result, shader, copied, marker);
    glfx_code_copy (result, parts[part], 0, parts[part]->tokens->len);
    /* This empty block makes an unfinished last statement fail here, and not in the main shader's
     * next line. */
    if (part == PART_BODY)
      glfx_code_add (result, "{}\n");
    copied = marker;
  }
  glfx_code_copy (result, shader, copied, shader->tokens->len);
  return glfx_code_seal (g_steal_pointer (&result));
}
