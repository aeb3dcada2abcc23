#include "shader/assemble/dialect.h"

#include "shader/assemble/globals.h"
#include "shader/assemble/hoist.h"

#define OWN_OUTPUT "glfx_colour"
#define DERIVATIVES "GL_OES_standard_derivatives"

/* Whether it has in, out and texture(). */
static gboolean
is_modern (GlfxVersion version)
{
  return version.number >= 130;
}

/* The desktop version with all the features of @version, by which ES and desktop versions are
 * compared. */
static guint
get_rank (GlfxVersion version)
{
  if (!version.es || !is_modern (version))
    return version.number;
  return version.number <= 300 ? 330 : version.number <= 310 ? 430 : 450;
}

/* Sets @fitted to the compiler's nearest version, and returns FALSE if that is not near enough. */
static gboolean
fit (GlfxVersion wanted, const GlfxCompiler *compiler, GlfxVersion *fitted)
{
  GlfxVersion newest = compiler->newest;
  guint rank = get_rank (wanted);

  if (!is_modern (wanted) || !is_modern (newest)) {
    *fitted = glfx_version_plain (compiler);
    return !is_modern (wanted);
  }
  if (wanted.es && (newest.es || (wanted.number == 300 && compiler->has_es3))) {
    *fitted = wanted;
    return wanted.number <= newest.number;
  }
  if (newest.es) {
    *fitted = rank > 330 ? newest : (GlfxVersion){ compiler->has_conversions ? 310 : 300, TRUE };
    return TRUE;
  }
  /* Most shaders that ask for 3.30 need no more than 1.30. */
  *fitted = (GlfxVersion){ MIN (rank, newest.number), FALSE };
  return rank <= MAX (newest.number, 330);
}

GlfxVersion
glfx_version_plain (const GlfxCompiler *compiler)
{
  return (GlfxVersion){ compiler->newest.es ? 100 : MIN (compiler->newest.number, 120),
    compiler->newest.es };
}

GlfxVersion
glfx_version_shadertoy (const GlfxCompiler *compiler)
{
  GlfxVersion version;

  fit ((GlfxVersion){ 300, TRUE }, compiler, &version);
  return version;
}

gboolean
glfx_version_raise (
    GlfxVersion *version, const GlfxCode *code, const GlfxCompiler *compiler, GError **error)
{
  for (guint i = 0; i < code->statements->len; i++) {
    const GlfxStatement *statement = glfx_code_statement (code, i);
    if (!glfx_code_is_directive (code, statement, "version"))
      continue;

    const GlfxToken *token = glfx_code_token (code, statement->start + 2);
    if (statement->end - statement->start < 3 || token->kind != GLFX_TOKEN_NUMBER ||
        token->length != 3)
      return glfx_code_fail (code, statement->start, "#version needs a number such as 330", error);

    guint number = g_ascii_strtoull (token->text, NULL, 10);
    GlfxVersion wanted = { number, number == 300 || number == 310 || number == 320 }, fitted;
    if (!fit (wanted, compiler, &fitted)) {
      g_autofree gchar *message =
          g_strdup_printf ("#version %u is more than this GL context has; its newest is %u%s",
              number, compiler->newest.number, compiler->newest.es ? " es" : "");
      return glfx_code_fail (code, statement->start, message, error);
    }
    if (get_rank (fitted) > get_rank (*version))
      *version = fitted;
  }
  return TRUE;
}

/* The name of the shader's own `out` variable, or NULL. */
static gchar *
find_output (const GlfxCode *code)
{
  for (guint i = 0; i < code->statements->len; i++) {
    const GlfxStatement *statement = glfx_code_statement (code, i);
    gboolean is_output = FALSE;

    for (guint j = statement->start; j < statement->end; j++) {
      const GlfxToken *token = glfx_code_token (code, j);

      is_output |= token->depth == 0 && !token->in_directive && glfx_token_is (token, "out");
      if (is_output && glfx_statement_declares (statement, code->tokens, j))
        return g_strndup (token->text, token->length);
    }
  }
  return NULL;
}

/* Older shaders are free to call a variable or a function of their own "texture". */
static gboolean
has_own_texture (const GlfxCode *code)
{
  g_autoptr (GHashTable) globals = glfx_list_globals (code);

  for (guint i = 0; i < code->tokens->len; i++) {
    const GlfxToken *token = glfx_code_token (code, i);

    if (glfx_token_is (token, "texture") && !token->in_directive && !glfx_token_is (token + 1, "("))
      return TRUE;
  }
  return glfx_token_table_lookup (globals, "texture") != NULL;
}

/* Compilers reserve words that Shadertoy's GLSL leaves free: NVIDIA's "char", and Mesa's "packed".
 * The user sets a uniform by its name, so that has to stay, and so does a layout's qualifier. */
static void
add_reserved (GStrvBuilder *renames, const GlfxCode *code)
{
  g_autoptr (GHashTable) globals = glfx_list_globals (code);

  for (const gchar *const *word = (const gchar *const[]){ "char", "packed", NULL }; *word; word++) {
    const GlfxGlobal *global = glfx_token_table_lookup (globals, *word);
    g_autofree gchar *own = g_strconcat ("glfx_", *word, NULL);

    if (!(global && global->statement->kind == GLFX_STATEMENT_UNIFORM) &&
        !(g_str_equal (*word, "packed") && glfx_code_mentions (code, "layout")))
      g_strv_builder_add_many (renames, *word, own, NULL);
  }
}

/* Returns the words to replace, and declares what they need in @result. */
static GStrv
list_renames (const GlfxCode *code, gboolean is_vertex, GlfxVersion version, GlfxCode *result)
{
  g_autoptr (GStrvBuilder) renames = g_strv_builder_new ();

  if (is_modern (version)) {
    g_strv_builder_add_many (renames, "attribute", "in", NULL);
    g_strv_builder_add_many (renames, "varying", is_vertex ? "out" : "in", NULL);
    g_strv_builder_add_many (renames, "texture2DLod", "textureLod", NULL);
    g_strv_builder_add_many (renames, "texture2DProj", "textureProj", NULL);
  }
  if (is_modern (version) && glfx_code_mentions (code, "gl_FragColor")) {
    g_autofree gchar *output = find_output (code);

    g_strv_builder_add_many (renames, "gl_FragColor", output ? output : OWN_OUTPUT, NULL);
    if (!output)
      glfx_code_add (result, "out vec4 " OWN_OUTPUT ";\n");
  }
  if (!has_own_texture (code)) {
    if (is_modern (version))
      g_strv_builder_add_many (renames, "texture2D", "texture", NULL);
    else
      g_strv_builder_add_many (renames, "texture", "texture2D", NULL);
  }
  add_reserved (renames, code);
  return g_strv_builder_end (renames);
}

static void
add_version (
    GlfxCode *result, const GlfxCode *code, GlfxVersion version, const GlfxCompiler *compiler)
{
  glfx_code_add (
      result, "#version %u%s\n", version.number, version.es && is_modern (version) ? " es" : "");
  if (version.es && version.number >= 310 && compiler->has_conversions)
    glfx_code_add (result, "#extension GL_EXT_shader_implicit_conversions : enable\n");
  if (version.es && !is_modern (version) &&
      (glfx_code_mentions (code, "dFdx") || glfx_code_mentions (code, "dFdy") ||
          glfx_code_mentions (code, "fwidth")))
    glfx_code_add (result, "#extension " DERIVATIVES " : enable\n");
}

/* mediump is too coarse for the coordinates of a large frame and for the time, and the stages must
 * agree on the precision of the uniforms that they share. So this replaces the shader's own. */
static void
add_precision (GlfxCode *result, GlfxVersion version)
{
  static const gchar highest[] =
      "precision highp float;\nprecision highp int;\nprecision highp sampler2D;\n";

  if (version.es && is_modern (version))
    glfx_code_add (result, "%s", highest);
  else if (version.es)
    glfx_code_add (result,
        "#ifdef GL_FRAGMENT_PRECISION_HIGH\n%s#else\nprecision mediump float;\n#endif\n", highest);
  else if (!is_modern (version))
    glfx_code_add (result, "#define lowp\n#define mediump\n#define highp\n");
}

/* Whether the statement is left out: #version, default precisions and the derivatives extension are
 * generated, and #line would upset the line numbers in the compiler's log. */
static gboolean
is_replaced (const GlfxCode *code, const GlfxStatement *statement)
{
  const GlfxToken *first = glfx_code_token (code, statement->start);
  guint length = statement->end - statement->start;

  if (glfx_code_is_directive (code, statement, "extension"))
    return glfx_token_is (first + 2, DERIVATIVES);
  if (glfx_token_is (first, "precision"))
    return length == 4 &&
        (glfx_token_is (first + 2, "float") || glfx_token_is (first + 2, "int") ||
            glfx_token_is (first + 2, "sampler2D"));
  return glfx_code_is_directive (code, statement, "version") ||
      glfx_code_is_directive (code, statement, "line");
}

GlfxCode *
glfx_translate (
    const GlfxCode *code, gboolean is_vertex, GlfxVersion version, const GlfxCompiler *compiler)
{
  g_autofree gboolean *is_extension = g_new0 (gboolean, code->statements->len);
  g_autoptr (GlfxCode) rest = glfx_code_new ();
  GlfxCode *result = glfx_code_new ();

  for (guint i = 0; i < code->statements->len; i++) {
    const GlfxStatement *statement = glfx_code_statement (code, i);
    is_extension[i] =
        glfx_code_is_directive (code, statement, "extension") && !is_replaced (code, statement);
  }
  add_version (result, code, version, compiler);
  glfx_hoist (code, is_extension, result, rest);
  add_precision (result, version);

  g_auto (GStrv) renames = list_renames (glfx_code_seal (rest), is_vertex, version, result);
  for (guint i = 0; i < rest->statements->len; i++) {
    const GlfxStatement *statement = glfx_code_statement (rest, i);

    if (!is_replaced (rest, statement))
      glfx_code_copy_renamed (
          result, rest, statement->start, statement->end, (const gchar *const *) renames);
  }
  return result;
}
