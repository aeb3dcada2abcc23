/* gl-transitions: a function from the video to the picture `to`. */

#include "shader/conditionals.h"
#include "shader/formats.h"

/* As in "uniform vec2 a, b; // = vec2 (1)", or with the value in a block comment after the names.
 */
#define DEFAULT_PATTERN                                                             \
  "^[ \\t]*uniform\\s+\\w+\\s+([\\w ,]+?)\\s*(?|;[ \\t]*//[ \\t]*=([^;/\\n]+)|;?[ " \
  "\\t]*/\\*\\s*=([^*]+)\\*/)"

/* `to` fills the frame in its own shape. */
static const gchar prologue[] =
    "uniform float progress, ratio;\n"
    "uniform sampler2D from, to;\n"
    "uniform vec2 _from_imgSize, _to_imgSize;\n"
    "vec4 getFromColor (vec2 uv) { return texture2D (from, uv); }\n"
    "vec4 getToColor (vec2 uv) {\n"
    "  vec2 scale = _from_imgSize / _to_imgSize;\n"
    "  return texture2D (to, 0.5 + (uv - 0.5) * scale / max (scale.x, scale.y));\n"
    "}\n";

static const gchar epilogue[] = "void main () { gl_FragColor = transition (v_texcoord); }\n";

static gboolean
is_transition (const GlfxSource *source)
{
  g_autoptr (GlfxCode) code = glfx_code_from_text (NULL, source->text);

  glfx_code_drop_dead_branches (code, (GlfxPreprocessor){ .is_complete = TRUE });
  return glfx_code_mentions (code, "transition") && !glfx_code_mentions (code, "main") &&
      (!glfx_code_mentions (code, "mainImage") || glfx_code_mentions (code, "getToColor"));
}

gboolean
glfx_read_transition (GlfxRecipe *recipe, const gchar *path, GError **error)
{
  GlfxSource *source = recipe->passes[0].sources[GLFX_SOURCE_FRAGMENT];

  if (!is_transition (source))
    return TRUE;

  g_autoptr (GRegex) pattern =
      g_regex_new (DEFAULT_PATTERN, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  for (g_regex_match (pattern, source->text, 0, &match); g_match_info_matches (match);
       g_match_info_next (match, NULL)) {
    g_autofree gchar *list = g_match_info_fetch (match, 1), *value = g_match_info_fetch (match, 2);
    g_auto (GStrv) names = g_strsplit (list, ",", -1);

    for (gchar **name = names; *name; name++)
      glfx_recipe_add_default (recipe, g_strstrip (*name), g_strstrip (value));
  }
  source->prologue = g_strdup (prologue);
  source->epilogue = epilogue;
  recipe->is_flipped = TRUE;
  recipe->required = "to";
  return TRUE;
}
