/* The JSON that Shadertoy exports. */

#include "shader/formats/formats.h"
#include "shader/formats/json.h"

typedef struct {
  GlfxRecipe *recipe;
  const GlfxSource *file;
  JsonNode *tabs;
  GError **error;
} Reader;

static gboolean
has_type (JsonNode *node, const gchar *type)
{
  return g_strcmp0 (glfx_json_get_string (node, "type"), type) == 0 ||
      g_strcmp0 (glfx_json_get_string (node, "ctype"), type) == 0;
}

static GlfxSource *
read_code (const Reader *self, JsonNode *tab)
{
  const gchar *code = glfx_json_get_string (tab, "code"),
              *title = glfx_json_get_string (tab, "name");
  g_autofree gchar *name =
      g_strdup_printf ("%s (%s)", self->file->name, title && *title ? title : "Image");
  GlfxSource *source =
      glfx_source_new (name, code ? code : "", code ? strlen (code) : 0, self->error);

  if (source)
    g_ptr_array_add (self->recipe->sources, source);
  return source;
}

static gboolean
read_input (const Reader *self, JsonNode *input, GlfxRecipePass *pass)
{
  g_autofree gchar *number = glfx_json_get_text (input, "channel"),
                   *id = glfx_json_get_text (input, "id");
  JsonNode *sampler = glfx_json_get (input, "sampler");
  const gchar *filter = glfx_json_get_string (sampler, "filter");
  const gchar *file = glfx_json_get_string (input, "filepath");
  guint64 index;

  if (!number || !g_ascii_string_to_unsigned (number, 10, 0, 3, &index, NULL))
    return glfx_shader_fail (
        self->error, "%s: an input needs a channel from 0 to 3", self->file->name);
  if (has_type (input, "cubemap") || has_type (input, "volume"))
    return glfx_shader_fail (self->error,
        "%s: %s is a cube map or a volume, which glfx does not have", self->file->name,
        pass->channels[index].sampler);

  GlfxChannel *channel = &pass->channels[index];
  channel->kind = has_type (input, "buffer")                    ? GLFX_READS_TARGET
      : has_type (input, "video") || has_type (input, "webcam") ? GLFX_READS_VIDEO
                                                                : GLFX_READS_IMAGE;
  file = file ? file : glfx_json_get_string (input, "src");
  channel->name = glfx_recipe_keep (self->recipe,
      channel->kind == GLFX_READS_TARGET ? id
          : file                         ? file
                                         : "an input");
  channel->nearest = g_strcmp0 (filter, "nearest") == 0;
  channel->mipmaps = g_strcmp0 (filter, "mipmap") == 0;
  channel->repeats = g_strcmp0 (glfx_json_get_string (sampler, "wrap"), "repeat") == 0;
  /* Shadertoy's "vflip" applies only when it uploads a picture, so never to a buffer. */
  channel->is_upside_down = channel->kind != GLFX_READS_TARGET &&
      glfx_json_get (sampler, "vflip") && !glfx_json_is_true (sampler, "vflip");
  return TRUE;
}

static gboolean
add_pass (const Reader *self, JsonNode *tab, GlfxRecipePass pass, const GlfxSource *common)
{
  static const GlfxChannel unused[] = { { "iChannel0", .kind = GLFX_READS_IMAGE },
    { "iChannel1", .kind = GLFX_READS_IMAGE }, { "iChannel2", .kind = GLFX_READS_IMAGE },
    { "iChannel3", .kind = GLFX_READS_IMAGE } };
  JsonNode *inputs = glfx_json_get (tab, "inputs");
  GlfxSource *source = pass.sources[GLFX_SOURCE_FRAGMENT] = read_code (self, tab);
  g_autofree gchar *id =
      glfx_json_get_text (glfx_json_nth (glfx_json_get (tab, "outputs"), 0, NULL), "id");

  if (!source)
    return FALSE;
  source->common = common;
  source->is_exported = TRUE;
  source->is_buffer = pass.is_persistent = pass.is_float = has_type (tab, "buffer");
  pass.target = source->is_buffer ? glfx_recipe_keep (self->recipe, id ? id : "") : NULL;
  memcpy (pass.channels, unused, sizeof unused);
  for (guint i = 0; i < MIN (glfx_json_count (inputs), 16); i++) {
    if (!read_input (self, glfx_json_nth (inputs, i, NULL), &pass))
      return FALSE;
  }
  self->recipe->passes[self->recipe->n_passes++] = pass;
  return TRUE;
}

/* Buffers run in the order of their last letter. Shadertoy has called a tab both "Buf A" and
 * "Buffer A", and one export may have both kinds, so whole names would sort wrongly. */
static gint
get_letter (JsonNode *tab)
{
  const gchar *name = glfx_json_get_string (tab, "name");

  return name && *name ? name[strlen (name) - 1] : 0;
}

static gint
compare_tabs (gconstpointer a, gconstpointer b)
{
  return get_letter (*(JsonNode *const *) a) - get_letter (*(JsonNode *const *) b);
}

static gboolean
read_tabs (const Reader *self)
{
  const GlfxRecipePass given = self->recipe->passes[0];
  g_autoptr (GPtrArray) drawn = g_ptr_array_new ();
  const GlfxSource *common = NULL;
  JsonNode *image = NULL;

  if (glfx_json_count (self->tabs) > GLFX_MAX_PASSES)
    return glfx_shader_fail (self->error, "%s: this is beyond the limit of %d passes",
        self->file->name, GLFX_MAX_PASSES);
  for (guint i = 0; i < glfx_json_count (self->tabs); i++) {
    JsonNode *tab = glfx_json_nth (self->tabs, i, NULL);

    if (has_type (tab, "common") && !(common = read_code (self, tab)))
      return FALSE;
    if (has_type (tab, "image"))
      image = tab;
    else if (has_type (tab, "buffer"))
      g_ptr_array_add (drawn, tab);
    else if (!has_type (tab, "common") && !has_type (tab, "sound") && !has_type (tab, "cubemap"))
      return glfx_shader_fail (
          self->error, "%s: pass %u has an unknown type", self->file->name, i + 1);
  }
  if (!image)
    return glfx_shader_fail (self->error,
        "%s: this JSON is no export of Shadertoy, as it has no Image pass", self->file->name);

  g_ptr_array_sort (drawn, compare_tabs);
  self->recipe->n_passes = 0;
  self->recipe->is_flipped = TRUE;
  for (guint i = 0; i < drawn->len; i++) {
    if (!add_pass (self, drawn->pdata[i], (GlfxRecipePass){ 0 }, common))
      return FALSE;
  }
  return add_pass (self, image, given, common);
}

gboolean
glfx_read_shadertoy_export (GlfxRecipe *recipe, GError **error)
{
  const GlfxSource *file = recipe->passes[0].sources[GLFX_SOURCE_FRAGMENT];
  const gchar first = file->text[strspn (file->text, " \t\n")];

  if (first != '{' && first != '[')
    return TRUE;

  g_autoptr (JsonNode) root = glfx_json_parse (file, file->text, strlen (file->text), error);
  JsonNode *list = first == '[' ? root : glfx_json_get (root, "shaders");
  JsonNode *shader = list ? glfx_json_nth (list, 0, NULL) : root;
  if (glfx_json_get (shader, "Shader"))
    shader = glfx_json_get (shader, "Shader");
  return root && read_tabs (&(Reader){ recipe, file, glfx_json_get (shader, "renderpass"), error });
}
