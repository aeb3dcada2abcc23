/* The Interactive Shader Format, versions 1 and 2: GLSL under a comment of JSON. */

#include <stdlib.h>

#include "shader/formats/formats.h"
#include "shader/formats/json.h"

#define KEY_PATTERN "\"(ISFVSN|INPUTS|PASSES|IMPORTED|CATEGORIES)\"\\s*:"
/* GLSL ES cannot paste tokens, so a macro cannot make _NAME_imgSize of an image's name. Each call
 * of these macros is rewritten to pass that uniform first. */
#define SIZED_PATTERN "\\b(IMG_PIXEL|IMG_SIZE)([ \\t]*\\(\\s*)(\\w+)"
#define MAX_ITEMS 256

static const gchar declarations[] =
    "uniform int PASSINDEX, FRAMEINDEX;\n"
    "uniform float TIME, TIMEDELTA;\n"
    "uniform vec2 RENDERSIZE;\n"
    "uniform vec4 DATE;\n"
    "varying vec2 isf_FragNormCoord;\n"
    "#define vv_FragNormCoord isf_FragNormCoord\n"
    "#define IMG_SIZE(size, image) size\n"
    "#define IMG_PIXEL(size, image, at) texture2D (image, vec2 (at) / size)\n"
    "#define IMG_NORM_PIXEL(image, at) texture2D (image, vec2 (at))\n"
    "#define IMG_THIS_PIXEL(image) texture2D (image, isf_FragNormCoord)\n"
    "#define IMG_THIS_NORM_PIXEL IMG_THIS_PIXEL\n";

static const gchar vertex_start[] =
    "#define vv_vertShaderInit isf_vertShaderInit\n"
    "#define ftransform() a_position\n"
    "void isf_vertShaderInit () { gl_Position = a_position; isf_FragNormCoord = a_texcoord; }\n";

static const gchar plain_vertex[] = "void main () { isf_vertShaderInit (); }";

static const struct {
  const gchar *name, *glsl, *zero;
} types[] = {
  { "event", "bool", "0" },
  { "bool", "bool", "0" },
  { "long", "int", "0" },
  { "float", "float", "0" },
  { "point2D", "vec2", "0" },
  { "color", "vec4", "0,0,0,1" },
};

typedef struct {
  GlfxRecipe *recipe;
  const gchar *name, *path;
  GString *prologue;
  GError **error;
} Reader;

static gboolean
check_name (const Reader *self, const gchar *name)
{
  return (name &&
             g_regex_match_simple (
                 "^[A-Za-z_]\\w{0,63}$", name, G_REGEX_RAW | G_REGEX_DOLLAR_ENDONLY, 0)) ||
      glfx_shader_fail (self->error,
          "%s: an ISF input or target needs a NAME that GLSL can use, not \"%.64s\"", self->name,
          name ? name : "");
}

static gboolean
declare_image (const Reader *self, const gchar *name)
{
  if (!check_name (self, name))
    return FALSE;
  g_string_append_printf (self->prologue,
      "uniform sampler2D %s;\nuniform vec2 _%s_imgSize;\nuniform vec4 _%s_imgRect;\n", name, name,
      name);
  return TRUE;
}

static gboolean
read_input (const Reader *self, JsonNode *input, const gchar *key)
{
  const gchar *name = glfx_json_get_string (input, "NAME"),
              *type = glfx_json_get_string (input, "TYPE");
  g_autofree gchar *value = glfx_json_get_text (input, "DEFAULT");
  g_autofree gchar *least = glfx_json_get_text (input, "MIN");

  if (!check_name (self, name))
    return FALSE;
  if (!type || g_ascii_strncasecmp (type, "audio", strlen ("audio")) == 0)
    return glfx_shader_fail (self->error, "%s: the ISF input %s %s", self->name, name,
        type ? "is audio, which glfx does not have" : "has no TYPE");
  if (g_ascii_strcasecmp (type, "image") == 0)
    return declare_image (self, name);
  for (gsize i = 0; i < G_N_ELEMENTS (types); i++) {
    if (g_ascii_strcasecmp (type, types[i].name) == 0) {
      g_string_append_printf (self->prologue, "uniform %s %s;\n", types[i].glsl, name);
      glfx_recipe_add_default (self->recipe, name,
          value                                           ? value
              : least && g_ascii_strtod (least, NULL) > 0 ? least
                                                          : types[i].zero);
      return TRUE;
    }
  }
  return glfx_shader_fail (
      self->error, "%s: the ISF input %s has the unknown TYPE \"%.32s\"", self->name, name, type);
}

/* An imported image must lie in the shader's folder, so that a shader from a stranger cannot show
 * the user's other pictures. */
static gboolean
read_import (const Reader *self, JsonNode *import, const gchar *key)
{
  const gchar *name = key ? key : glfx_json_get_string (import, "NAME"),
              *file = glfx_json_get_string (import, "PATH");

  if (!declare_image (self, name))
    return FALSE;
  if (!file || !self->path)
    return glfx_shader_fail (self->error,
        "%s: the image %s needs one PATH, and the shader given as fragment-location", self->name,
        name);

  g_autofree gchar *parent = g_path_get_dirname (self->path), *folder = realpath (parent, NULL);
  g_autofree gchar *written = g_canonicalize_filename (file, folder),
                   *found = realpath (written, NULL);
  g_autofree gchar *prefix = g_build_filename (folder ? folder : parent, G_DIR_SEPARATOR_S, NULL);
  if (!g_str_has_prefix (found ? found : written, prefix))
    return glfx_shader_fail (
        self->error, "%s: the image \"%s\" lies outside the shader's folder", self->name, file);
  glfx_recipe_add_default (self->recipe, name, found ? found : written);
  return TRUE;
}

static void
read_target (const Reader *self, JsonNode *node, GlfxRecipePass *pass)
{
  g_autofree gchar *width = glfx_json_get_text (node, "WIDTH"),
                   *height = glfx_json_get_text (node, "HEIGHT");

  pass->is_persistent |= glfx_json_is_true (node, "PERSISTENT");
  pass->is_float |= glfx_json_is_true (node, "FLOAT");
  pass->width = width ? glfx_recipe_keep (self->recipe, width) : pass->width;
  pass->height = height ? glfx_recipe_keep (self->recipe, height) : pass->height;
}

static gboolean
read_pass (const Reader *self, JsonNode *node, const gchar *key)
{
  GlfxRecipe *recipe = self->recipe;
  GlfxRecipePass pass = { .target =
                              glfx_recipe_keep (recipe, glfx_json_get_string (node, "TARGET")) };

  if (recipe->n_passes == GLFX_MAX_PASSES)
    return glfx_shader_fail (
        self->error, "%s: this is beyond the limit of %d passes", self->name, GLFX_MAX_PASSES);
  memcpy (pass.sources, recipe->passes[0].sources, sizeof pass.sources);
  read_target (self, node, &pass);
  recipe->passes[recipe->n_passes++] = pass;
  return !pass.target || declare_image (self, pass.target);
}

/* Version 1 of ISF lists the persistent targets apart from the passes. */
static gboolean
read_persistent (const Reader *self, JsonNode *node, const gchar *key)
{
  const gchar *name =
      json_node_get_value_type (node) == G_TYPE_STRING ? json_node_get_string (node) : key;

  for (GlfxRecipePass *pass = self->recipe->passes;
       pass < self->recipe->passes + self->recipe->n_passes; pass++) {
    if (name && g_strcmp0 (pass->target, name) == 0) {
      pass->is_persistent = TRUE;
      read_target (self, node, pass);
    }
  }
  return TRUE;
}

static gboolean
read_each (const Reader *self, JsonNode *list,
    gboolean (*read) (const Reader *, JsonNode *, const gchar *))
{
  if (glfx_json_count (list) > MAX_ITEMS)
    return glfx_shader_fail (
        self->error, "%s: a list is beyond the limit of %d items", self->name, MAX_ITEMS);
  for (guint i = 0; i < glfx_json_count (list); i++) {
    const gchar *key = NULL;
    JsonNode *item = glfx_json_nth (list, i, &key);

    if (!read (self, item, key))
      return FALSE;
  }
  return TRUE;
}

/* Unless the user gave a vertex shader, takes NAME.vs from beside the fragment shader, or else a
 * plain one. */
static gboolean
find_vertex_shader (const Reader *self)
{
  GlfxSource **vertex = &self->recipe->passes[0].sources[GLFX_SOURCE_VERTEX];
  const gchar *suffix = self->path ? strrchr (self->path, '.') : NULL;
  gchar *beside =
      suffix ? g_strdup_printf ("%.*s.vs", (gint) (suffix - self->path), self->path) : NULL;

  if (beside)
    g_ptr_array_add (self->recipe->paths, beside);
  if (*vertex)
    return TRUE;
  *vertex = beside && g_file_test (beside, G_FILE_TEST_EXISTS)
      ? glfx_source_read (beside, self->error)
      : glfx_source_new (self->name, plain_vertex, strlen (plain_vertex), self->error);
  if (*vertex)
    g_ptr_array_add (self->recipe->sources, *vertex);
  return *vertex != NULL;
}

static void
adapt (GlfxSource *source, const gchar *prologue, const gchar *more)
{
  g_autoptr (GRegex) sized = g_regex_new (SIZED_PATTERN, G_REGEX_RAW, 0, NULL);
  g_autofree gchar *text = source->text;

  source->text = g_regex_replace (sized, text, -1, 0, "\\1\\2_\\3_imgSize, \\3", 0, NULL);
  source->prologue = g_strconcat (prologue, more, NULL);
}

/* Finds the first block comment that holds ISF's JSON. Returns the start of its contents and sets
 * @end to their end, or returns NULL. */
static const gchar *
find_json (const gchar *text, const gchar **end)
{
  g_autoptr (GRegex) keys = g_regex_new (KEY_PATTERN, G_REGEX_RAW, 0, NULL);

  for (const gchar *start; (start = strstr (text, "/*")) && (*end = strstr (start += 2, "*/"));
       text = *end + 2) {
    if (start[strspn (start, " \t\n")] == '{' &&
        g_regex_match_full (keys, start, *end - start, 0, 0, NULL, NULL))
      return start;
  }
  return NULL;
}

gboolean
glfx_read_isf (GlfxRecipe *recipe, const gchar *path, GError **error)
{
  GlfxSource **sources = recipe->passes[0].sources, *fragment = sources[GLFX_SOURCE_FRAGMENT];
  const gchar *end, *start = find_json (fragment->text, &end);

  if (!start)
    return TRUE;

  g_autoptr (JsonNode) root = glfx_json_parse (fragment, start, end - start, error);
  g_autoptr (GString) prologue = g_string_new (declarations);
  const Reader self = { recipe, fragment->name, path, prologue, error };
  if (!root || !find_vertex_shader (&self))
    return FALSE;

  recipe->is_flipped = TRUE;
  recipe->n_passes = glfx_json_count (glfx_json_get (root, "PASSES")) == 0;
  if (!read_each (&self, glfx_json_get (root, "INPUTS"), read_input) ||
      !read_each (&self, glfx_json_get (root, "IMPORTED"), read_import) ||
      !read_each (&self, glfx_json_get (root, "PASSES"), read_pass) ||
      !read_each (&self, glfx_json_get (root, "PERSISTENT_BUFFERS"), read_persistent))
    return FALSE;
  adapt (fragment, prologue->str, NULL);
  adapt (sources[GLFX_SOURCE_VERTEX], prologue->str, vertex_start);
  return TRUE;
}
