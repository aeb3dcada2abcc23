#include "shader/assemble/code.h"

#include "shader/assemble/source.h"

/* Errors after the first few mostly follow from those, and are left out. */
#define MAX_ERRORS 4
#define MAX_QUOTE 160

/* "0:3(14): " from Mesa, "0(3) : " from NVIDIA, and "0:3: " from most others. */
#define LOG_LINE_PATTERN "^(?:ERROR: )?\\d+[:(](\\d+)\\)?(?:\\((\\d+)\\))? ?: *(.*)"

GlfxCode *
glfx_code_new (void)
{
  GlfxCode *code = g_new0 (GlfxCode, 1);

  code->text = g_string_new (NULL);
  code->places = g_array_new (FALSE, TRUE, sizeof (GlfxPlace));
  return code;
}

static void
add_lines (GlfxCode *code, const gchar *name, const gchar *text)
{
  GlfxPlace place = { name, 1 };

  for (const gchar *at = text; *at; at++) {
    if (*at == '\n' || at[1] == '\0') {
      g_array_append_val (code->places, place);
      place.line++;
    }
  }
  g_string_append (code->text, text);
  code->line_is_open = FALSE;
}

GlfxCode *
glfx_code_from_text (const gchar *name, const gchar *text)
{
  GlfxCode *code = glfx_code_new ();

  add_lines (code, name, text);
  return glfx_code_seal (code);
}

void
glfx_code_free (GlfxCode *code)
{
  g_string_free (code->text, TRUE);
  g_array_unref (code->places);
  g_clear_pointer (&code->tokens, g_array_unref);
  g_clear_pointer (&code->statements, g_array_unref);
  g_free (code);
}

void
glfx_code_add (GlfxCode *code, const gchar *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autofree gchar *text = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  add_lines (code, NULL, text);
}

static GlfxPlace
get_place (const GlfxCode *code, guint line)
{
  return g_array_index (code->places, GlfxPlace, line - 1);
}

static gboolean
continues_line (const GlfxCode *code, const GlfxToken *token, GlfxPlace place)
{
  if (token->in_directive)
    return !token->starts_directive && code->places->len > 0;
  if (!code->line_is_open)
    return FALSE;

  GlfxPlace last = get_place (code, code->places->len);
  return last.name == place.name && last.line == place.line;
}

static void
append_renamed (GString *text, const GlfxToken *token, const gchar *const *renames)
{
  for (; renames && *renames; renames += 2) {
    if (glfx_token_is (token, renames[0])) {
      g_string_append (text, renames[1]);
      return;
    }
  }
  g_string_append_len (text, token->text, token->length);
}

void
glfx_code_copy_renamed (
    GlfxCode *code, const GlfxCode *from, guint start, guint end, const gchar *const *renames)
{
  for (guint i = start; i < end; i++) {
    const GlfxToken *token = glfx_code_token (from, i);
    GlfxPlace place = get_place (from, token->line);

    if (continues_line (code, token, place)) {
      g_string_truncate (code->text, code->text->len - 1);
      if (i == start || token[-1].text + token[-1].length != token->text)
        g_string_append_c (code->text, ' ');
    } else {
      g_array_append_val (code->places, place);
    }
    append_renamed (code->text, token, renames);
    /* A stray backslash must not join two lines. */
    g_string_append (code->text, *token->text == '\\' ? " \n" : "\n");
    code->line_is_open = !token->in_directive;
  }
}

void
glfx_code_copy (GlfxCode *code, const GlfxCode *from, guint start, guint end)
{
  glfx_code_copy_renamed (code, from, start, end, NULL);
}

GlfxCode *
glfx_code_seal (GlfxCode *code)
{
  code->tokens = glfx_tokenize (code->text->str);
  code->statements = glfx_split_statements (code->tokens);
  return code;
}

guint
glfx_code_find (const GlfxCode *code, const gchar *text)
{
  guint i = 0;

  while (i < code->tokens->len && !glfx_token_is (glfx_code_token (code, i), text))
    i++;
  return i;
}

gboolean
glfx_code_mentions (const GlfxCode *code, const gchar *text)
{
  return glfx_code_find (code, text) < code->tokens->len;
}

gboolean
glfx_code_is_directive (const GlfxCode *code, const GlfxStatement *statement, const gchar *name)
{
  const GlfxToken *first = glfx_code_token (code, statement->start);

  return first->starts_directive && statement->end - statement->start > 1 &&
      glfx_token_is (first + 1, name);
}

/* Returns the user's line to blame for an error in @line. An error in a generated line, such as one
 * that an open brace causes, is blamed on the user's last line before it. */
static GlfxPlace
find_blame (const GlfxCode *code, guint line)
{
  for (guint i = MIN (line, code->places->len); i > 0; i--) {
    if (get_place (code, i).name)
      return get_place (code, i);
  }
  for (guint i = 1; i <= code->places->len; i++) {
    if (get_place (code, i).name)
      return get_place (code, i);
  }
  return (GlfxPlace){ "the built-in shader", line };
}

gboolean
glfx_code_fail (const GlfxCode *code, guint token, const gchar *message, GError **error)
{
  GlfxPlace place = find_blame (code, glfx_code_token (code, token)->line);

  return glfx_shader_fail (error, "%s:%u: %s", place.name, place.line, message);
}

/* The start of the line's text, or NULL if it is generated or does not exist. */
static const gchar *
find_users_line (const GlfxCode *code, guint line)
{
  const gchar *start = code->text->str;

  if (line == 0 || line > code->places->len || !get_place (code, line).name)
    return NULL;
  while (--line > 0)
    start += strcspn (start, "\n") + 1;
  return start;
}

/* Whether @line seems to lack its semicolon. A compiler notices that only at the next token, and so
 * reports the following line. */
static gboolean
lacks_semicolon (const GlfxCode *code, guint line, const gchar *complaint)
{
  const gchar *start = find_users_line (code, line);

  if (!start || *start == '#' || !g_str_has_prefix (complaint, "error: syntax error"))
    return FALSE;

  const gchar last = start[strcspn (start, "\n") - 1];
  return g_ascii_isalnum (last) || strchr ("_.)]", last);
}

static void
append_quote (GString *message, const GlfxCode *code, guint line)
{
  const gchar *start = find_users_line (code, line);

  if (!start)
    return;

  g_autofree gchar *quote = g_utf8_make_valid (start, MIN (strcspn (start, "\n"), MAX_QUOTE));
  g_string_append_printf (message, "    %s\n", quote);
  if (!g_str_is_ascii (quote))
    g_string_append (message, "    (outside comments, GLSL allows only ASCII characters)\n");
}

gchar *
glfx_code_explain_log (const GlfxCode *code, const gchar *log)
{
  g_autoptr (GRegex) pattern = g_regex_new (LOG_LINE_PATTERN, G_REGEX_MULTILINE, 0, NULL);
  g_autofree gchar *valid = g_utf8_make_valid (log, -1);
  g_autoptr (GMatchInfo) match = NULL;
  g_autoptr (GString) message = g_string_new (NULL);
  guint n_errors = 0, quoted = 0;

  for (g_regex_match (pattern, valid, 0, &match);
       g_match_info_matches (match) && n_errors < MAX_ERRORS; g_match_info_next (match, NULL)) {
    g_autofree gchar *number = g_match_info_fetch (match, 1);
    g_autofree gchar *column = g_match_info_fetch (match, 2);
    g_autofree gchar *text = g_match_info_fetch (match, 3);
    guint line = g_ascii_strtoull (number, NULL, 10);

    if (g_str_has_prefix (text, "warning") || g_str_has_prefix (text, "preprocessor warning"))
      continue;

    const gboolean is_late = g_str_equal (column, "1") && lacks_semicolon (code, line - 1, text);
    line -= is_late;
    GlfxPlace place = find_blame (code, line);
    g_string_append_printf (message, "%s:%u: %s%s\n", place.name, place.line, text,
        is_late ? " (is a semicolon missing?)" : "");
    if (line != quoted)
      append_quote (message, code, line);
    quoted = line;
    n_errors++;
  }
  if (n_errors == 0)
    g_string_printf (message, "%s: %s", find_blame (code, 1).name, valid);
  return g_strdup (g_strchomp (message->str));
}
