/* gl-transitions: a function from the video to the picture `to`. */

#include "shader/assemble/conditionals.h"
#include "shader/formats/formats.h"

/* What follows a uniform's type, with the comments in it and on the rest of its line. */
#define DECLARATION_PATTERN \
  "^[ \\t]*uniform\\s+\\w+\\s((?:[\\w\\s,]|/\\*[^*]*\\*/|//[^\\n]*)++;?[^\\n]*)"
/* A name, a comment that gives a value, or any other comment. */
#define ITEM_PATTERN "(\\w+)|(?|/\\*\\s*=([^*]+)\\*/|//[ \\t]*=([^;/\\n]+))|/\\*[^*]*\\*/|//[^\\n]*"

/* getToColor() crops `to` so that it fills the frame in its own aspect ratio. */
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

/* Reads the defaults that a declaration's comments give. A value applies to all the names since the
 * last value, as in "a, b; // = vec2 (1)". */
static void
read_defaults (GlfxRecipe *recipe, const gchar *declaration)
{
  g_autoptr (GRegex) pattern = g_regex_new (ITEM_PATTERN, G_REGEX_RAW, 0, NULL);
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GMatchInfo) match = NULL;

  for (g_regex_match (pattern, declaration, 0, &match); g_match_info_matches (match);
       g_match_info_next (match, NULL)) {
    g_autofree gchar *name = g_match_info_fetch (match, 1), *value = g_match_info_fetch (match, 2);

    if (name && *name) {
      g_ptr_array_add (names, g_steal_pointer (&name));
    } else if (value && *value) {
      for (guint i = 0; i < names->len; i++)
        glfx_recipe_add_default (recipe, names->pdata[i], g_strstrip (value));
      g_ptr_array_set_size (names, 0);
    }
  }
}

void
glfx_read_transition (GlfxRecipe *recipe)
{
  GlfxSource *source = recipe->passes[0].sources[GLFX_SOURCE_FRAGMENT];

  if (!is_transition (source))
    return;

  g_autoptr (GRegex) pattern =
      g_regex_new (DECLARATION_PATTERN, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  for (g_regex_match (pattern, source->text, 0, &match); g_match_info_matches (match);
       g_match_info_next (match, NULL)) {
    g_autofree gchar *declaration = g_match_info_fetch (match, 1);

    read_defaults (recipe, declaration);
  }
  source->prologue = g_strdup (prologue);
  source->epilogue = epilogue;
  recipe->is_flipped = TRUE;
  recipe->required = "to";
}
