#include "shader/formats/settings.h"

#include "chain/colour.h"
#include "shader/assemble/source.h"

#include <math.h>

#define SPACES " \t\r\n"
#define SEPARATORS SPACES ",;"
#define WORD G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_"
#define OPENING "<[{("
#define CLOSING ">]})"

static const gchar *
skip (const gchar *at, const gchar *characters)
{
  return at + strspn (at, characters);
}

static const gchar *
skip_name (const gchar *at)
{
  return g_ascii_isalpha (*at) || *at == '_' ? skip (at, WORD ".[]-") : at;
}

static gboolean
starts_setting (const gchar *at)
{
  const gchar *end = skip_name (at);

  return end > at && *skip (end, SPACES) == '=';
}

/* glshader's values form a GstStructure, which begins with a name of no meaning. */
static const gchar *
skip_structure_name (const gchar *at)
{
  const gchar *end = skip (skip_name (at), SPACES);

  return *end == ';' || (*end == ',' && starts_setting (skip (end, SEPARATORS))) ? end : at;
}

/* Steps over "(float)", but not over "(true)" or the start of "(old) paper.png". */
static const gchar *
skip_type (const gchar *at)
{
  static const gchar *const types[] = { "(float)", "(double)", "(int)", "(uint)", "(boolean)",
    "(bool)", "(string)", "(gfloat)", "(gdouble)", "(gint)", "(guint)", "(f)", "(d)", "(i)" };

  for (gsize i = 0; *at == '(' && i < G_N_ELEMENTS (types); i++) {
    if (g_ascii_strncasecmp (at, types[i], strlen (types[i])) == 0)
      return skip (at + strlen (types[i]), SPACES);
  }
  return at;
}

/* Returns NULL if the quote is never closed. */
static gchar *
read_quoted (const gchar **cursor)
{
  g_autoptr (GString) value = g_string_new (NULL);
  const gchar *at = *cursor;
  gchar quote = *at++;

  for (; *at != quote; at++) {
    at += at[0] == '\\' && at[1] != '\0';
    if (*at == '\0')
      return NULL;
    g_string_append_c (value, *at);
  }
  *cursor = at + 1;
  return g_strdup (value->str);
}

/* A value runs up to the next "name=", so a list needs no brackets and a file name no quotes. */
static gchar *
read_bare (const gchar **cursor)
{
  const gchar *start = *cursor, *end = start;

  for (const gchar *next = skip (end, SEPARATORS); *next; next = skip (end, SEPARATORS)) {
    if (next > end && starts_setting (next))
      break;
    end = next + strcspn (next, SEPARATORS);
  }
  *cursor = end;
  return g_strndup (start, end - start);
}

static gboolean
read_setting (const gchar **cursor, GlfxSetting *setting, GError **error)
{
  const gchar *at = *cursor;

  if (!starts_setting (at)) {
    g_autofree gchar *quote = g_utf8_make_valid (at, strnlen (at, 40));
    return glfx_shader_fail (error, "expected NAME=VALUE at \"%s\"", quote);
  }
  setting->name = g_strndup (at, skip_name (at) - at);

  at = skip_type (skip (strchr (at, '=') + 1, SPACES));
  setting->value = *at == '"' || *at == '\'' ? read_quoted (&at) : read_bare (&at);
  if (!setting->value)
    return glfx_shader_fail (error, "the quote after %s= is not closed", setting->name);
  if (*setting->value == '\0')
    return glfx_shader_fail (error, "%s has no value", setting->name);
  *cursor = at;
  return TRUE;
}

static void
clear_setting (gpointer data)
{
  GlfxSetting *setting = data;

  g_free (setting->name);
  g_free (setting->value);
}

static gboolean
read_settings (const gchar *text, GArray *settings, GError **error)
{
  g_autoptr (GHashTable) names = g_hash_table_new (g_str_hash, g_str_equal);
  const gchar *at = skip_structure_name (skip (text, SPACES));

  if (strlen (text) > GLFX_MAX_SOURCE_SIZE)
    return glfx_shader_fail (error, "the text is limited to 1 MiB");
  for (at = skip (at, SEPARATORS); *at; at = skip (at, SEPARATORS)) {
    g_array_set_size (settings, settings->len + 1);
    GlfxSetting *setting = &g_array_index (settings, GlfxSetting, settings->len - 1);

    if (!read_setting (&at, setting, error))
      return FALSE;
    if (!g_hash_table_add (names, setting->name))
      return glfx_shader_fail (error, "%s is given twice", setting->name);
  }
  return TRUE;
}

GArray *
glfx_settings_parse (const gchar *text, GError **error)
{
  g_autoptr (GArray) settings = g_array_new (FALSE, TRUE, sizeof (GlfxSetting));

  g_array_set_clear_func (settings, clear_setting);
  return read_settings (text, settings, error) ? g_steal_pointer (&settings) : NULL;
}

static gboolean
add_colour (GArray *numbers, const gchar *word, guint n_channels)
{
  static const guint shifts[] = { 16, 8, 0, 24 };
  guint32 argb;

  /* A colour in decimal digits would look like a number, so only hexadecimal is taken for one. */
  if (n_channels == 0 || !strpbrk (word, "#xX") || !glfx_colour_parse (word, &argb))
    return FALSE;
  for (guint i = 0; i < MIN (n_channels, G_N_ELEMENTS (shifts)); i++)
    g_array_append_vals (numbers, &(gdouble){ (argb >> shifts[i] & 0xff) / 255.0 }, 1);
  return TRUE;
}

static gboolean
add_number (GArray *numbers, const gchar *word)
{
  gchar *end;
  gdouble number = g_ascii_strtod (word, &end);

  if (g_ascii_strcasecmp (word, "true") == 0 || g_ascii_strcasecmp (word, "false") == 0)
    number = g_ascii_tolower (*word) == 't';
  else if (end == word || (*end && g_ascii_strcasecmp (end, "f") != 0) ||
      !(fabs (number) <= G_MAXFLOAT))
    return FALSE;
  g_array_append_val (numbers, number);
  return TRUE;
}

static gboolean
read_numbers (const GlfxSetting *setting, guint n_channels, GArray *numbers, GError **error)
{
  const gchar *at = skip (setting->value, SEPARATORS);
  gint depth = 0;

  for (at = skip_type (at); *at && depth >= 0; at = skip_type (skip (at, SEPARATORS))) {
    gsize length = strcspn (at, SEPARATORS OPENING CLOSING);

    if (length == 0) {
      depth += strchr (OPENING, *at++) ? 1 : -1;
      continue;
    }
    g_autofree gchar *word = g_utf8_make_valid (at, length);
    at += length;
    /* Skips the name of a constructor, as in "vec3 (1, 0, 0)". */
    if ((strstr (word, "vec") || g_str_has_prefix (word, "mat")) && *skip (at, SPACES) == '(')
      continue;
    if (!add_colour (numbers, word, n_channels) && !add_number (numbers, word))
      return glfx_shader_fail (
          error, "%s has \"%s\", which is not a finite number", setting->name, word);
  }
  return depth == 0 || glfx_shader_fail (error, "the brackets of %s do not match", setting->name);
}

GArray *
glfx_setting_get_numbers (const GlfxSetting *setting, guint n_channels, GError **error)
{
  g_autoptr (GArray) numbers = g_array_new (FALSE, FALSE, sizeof (gdouble));

  return read_numbers (setting, n_channels, numbers, error) ? g_steal_pointer (&numbers) : NULL;
}
