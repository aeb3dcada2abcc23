#include "shader/run/loader.h"

#include "shader/formats/formats.h"
#include "shader/run/manifest.h"
#include "shader/run/samplers.h"

/* The text and the file of each source, in the order of GlfxSourceRole, and then the values. */
static const gchar *const properties[GLFX_N_LOADER_TEXTS] = {
  "vertex",
  "vertex-location",
  "vertex-modifier",
  "vertex-modifier-location",
  "fragment",
  "fragment-location",
  "modifier",
  "modifier-location",
  "uniforms",
  "animate",
};

void
glfx_loader_init (GlfxLoader *loader)
{
  loader->source_files = glfx_watch_new ();
  loader->image_files = glfx_watch_new ();
}

static void
drop_shader (GlfxLoader *loader)
{
  g_clear_pointer (&loader->images, g_hash_table_unref);
  g_clear_pointer (&loader->bindings, g_ptr_array_unref);
  g_clear_pointer (&loader->settings, g_array_unref);
  g_clear_pointer (&loader->shader, glfx_user_shader_free);
  g_clear_pointer (&loader->waiting, glfx_user_shader_free);
}

void
glfx_loader_clear (GlfxLoader *loader)
{
  drop_shader (loader);
  for (guint i = 0; i < GLFX_N_LOADER_TEXTS; i++)
    g_clear_pointer (&loader->texts[i], g_ref_string_release);
  g_hash_table_unref (loader->source_files);
  g_hash_table_unref (loader->image_files);
}

/* Copies the properties in [@first, @end), and returns whether any has changed. */
static gboolean
take_texts (GlfxLoader *loader, const GlfxEffect *effect, guint first, guint end)
{
  gboolean changed = FALSE;

  for (guint i = first; i < end; i++) {
    gchar *text = effect->values[glfx_params_find (effect->info, properties[i])].text;

    if (text == loader->texts[i])
      continue;
    changed |= g_strcmp0 (text, loader->texts[i]) != 0;
    g_clear_pointer (&loader->texts[i], g_ref_string_release);
    loader->texts[i] = text ? g_ref_string_acquire (text) : NULL;
  }
  return changed;
}

static gboolean
read_source (const GlfxLoader *loader, GlfxSourceRole role, GlfxSource **source, GError **error)
{
  const gchar *name = properties[2 * role];
  const gchar *text = loader->texts[2 * role], *path = loader->texts[2 * role + 1];

  if (text && path)
    return glfx_shader_fail (error, "Set %s or %s-location, not both", name, name);
  if (text && !strpbrk (text, ";\n") && g_file_test (text, G_FILE_TEST_IS_REGULAR))
    return glfx_shader_fail (error, "%s takes GLSL; give a file as %s-location", name, name);
  if (text)
    *source = glfx_source_new (name, text, strlen (text), error);
  else if (path)
    *source = glfx_source_read (path, error);
  return *source || !(text || path);
}

static gboolean
compile (GlfxLoader *loader, const GlfxEffect *effect, GError **error)
{
  GlfxSource *sources[GLFX_N_SOURCES] = { NULL };
  gboolean readable = TRUE;

  g_clear_pointer (&loader->waiting, glfx_user_shader_free);
  g_hash_table_remove_all (loader->source_files);
  for (GlfxSourceRole role = 0; role < GLFX_N_SOURCES; role++) {
    if (loader->texts[2 * role + 1])
      glfx_watch_add (loader->source_files, loader->texts[2 * role + 1]);
    readable = readable && read_source (loader, role, &sources[role], error);
  }

  g_autoptr (GlfxRecipe) recipe = glfx_recipe_new (sources);
  readable = readable &&
      glfx_recognise_format (recipe, loader->texts[2 * GLFX_SOURCE_FRAGMENT + 1], error);
  for (guint i = 0; i < recipe->paths->len; i++)
    glfx_watch_add (loader->source_files, recipe->paths->pdata[i]);
  if (readable)
    loader->waiting =
        glfx_user_shader_new (effect->session.context, g_steal_pointer (&recipe), error);
  if (loader->waiting)
    glfx_manifest_post (loader->waiting, effect->frame->element);
  return loader->waiting != NULL;
}

gboolean
glfx_loader_animate (GPtrArray *bindings, const GlfxEffect *effect, GError **error)
{
  const GlfxAnimation *animation = effect->animation;

  for (guint i = 0; animation && i < glfx_animation_get_n_tracks (animation); i++) {
    const gchar *name = glfx_animation_get_name (animation, i);

    for (guint pass = 0; pass < bindings->len && glfx_animation_is_open (animation, i); pass++) {
      if (!glfx_bindings_drive (bindings->pdata[pass], name,
              glfx_animation_get_value (animation, i, effect->frame->time), error)) {
        g_prefix_error (
            error, "animate: the track \"%s\" is no property that can be animated, and ", name);
        return FALSE;
      }
    }
  }
  return TRUE;
}

/* Adds the images of @bindings to @images. Those in @reusable, which may be NULL, are not read
 * again. */
static gboolean
load_images (GlfxLoader *loader, const GlfxEffect *effect, const GlfxBindings *bindings,
    gboolean flipped, GHashTable *reusable, GHashTable *images, GError **error)
{
  for (guint i = 0; i < bindings->n_items; i++) {
    const gchar *location = bindings->items[i].image;
    if (!location || g_hash_table_contains (images, location))
      continue;

    GlfxSamplerImage *image = reusable ? g_hash_table_lookup (reusable, location) : NULL;
    if (!image && *location != '@')
      glfx_watch_add (loader->image_files, location);
    image = image ? g_rc_box_acquire (image)
                  : glfx_sampler_image_new (effect->session.context, location, flipped, error);
    if (image)
      g_hash_table_insert (images, g_strdup (location), image);
    if (!image ||
        !glfx_sampler_image_prepare (image, effect->frame->buffer, effect->is_analysed, error)) {
      g_prefix_error (error, "%s: ", bindings->items[i].slot->name);
      return FALSE;
    }
  }
  return TRUE;
}

/* Fails without a required image, and warns of those that stay black. */
static gboolean
check_images (const GlfxRecipe *recipe, const GArray *settings, GstElement *element, GError **error)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < settings->len; i++)
    g_hash_table_add (seen, g_array_index (settings, GlfxSetting, i).name);
  if (recipe->required && !g_hash_table_contains (seen, recipe->required))
    return glfx_shader_fail (error,
        "a transition needs a picture to go to: give %s=FILE or %s=@LAYER", recipe->required,
        recipe->required);
  for (guint i = 0; i < recipe->n_passes * G_N_ELEMENTS (recipe->passes->channels); i++) {
    const GlfxChannel *channel = &recipe->passes[i / 4].channels[i % 4];

    if (channel->kind == GLFX_READS_IMAGE && channel->name &&
        g_hash_table_add (seen, (gpointer) channel->sampler))
      GST_ELEMENT_WARNING (element, RESOURCE, NOT_FOUND,
          ("Shadertoy's %s is not here, so %s is black. Give a picture with uniforms=%s=FILE.",
              channel->name, channel->sampler, channel->sampler),
          (NULL));
  }
  return TRUE;
}

/* Binds `uniforms` to the waiting shader, or else to the current one. Only if all of that succeeds
 * do the shader, its values and its images replace those in use. */
static gboolean
activate (GlfxLoader *loader, const GlfxEffect *effect, gboolean reread_images, GError **error)
{
  const GlfxUserShader *shader = loader->waiting ? loader->waiting : loader->shader;
  const GlfxRecipe *recipe = shader->recipe;
  const gboolean reuse =
      !reread_images && loader->shader && loader->shader->recipe->is_flipped == recipe->is_flipped;
  const gchar *text = glfx_effect_get_text (effect, "uniforms");
  g_autoptr (GArray) settings = glfx_settings_parse (text ? text : "", error);
  g_autoptr (GPtrArray) all = g_ptr_array_new_with_free_func ((GDestroyNotify) glfx_bindings_free);
  g_autoptr (GHashTable) images = g_hash_table_new_full (
      g_str_hash, g_str_equal, g_free, (GDestroyNotify) glfx_sampler_image_unref);
  gboolean good = settings && check_images (recipe, settings, effect->frame->element, error);

  for (guint i = 0; good && i < recipe->n_passes; i++) {
    GlfxBindings *bindings =
        glfx_bindings_new (shader->programs->pdata[i], recipe->defaults, settings, error);

    if (bindings)
      g_ptr_array_add (all, bindings);
    good = bindings &&
        load_images (loader, effect, bindings, recipe->is_flipped, reuse ? loader->images : NULL,
            images, error);
  }
  if (!good)
    g_prefix_error (error, "uniforms: ");
  if (!good || !glfx_loader_animate (all, effect, error))
    return FALSE;

  /* Another shader's targets mean nothing to this one. */
  if (loader->waiting && (recipe->n_passes > 1 || recipe->passes[0].target))
    g_hash_table_remove_all (effect->session.history);

  GlfxUserShader *newest =
      loader->waiting ? g_steal_pointer (&loader->waiting) : g_steal_pointer (&loader->shader);
  drop_shader (loader);
  loader->shader = newest;
  loader->settings = g_steal_pointer (&settings);
  loader->bindings = g_steal_pointer (&all);
  loader->images = g_steal_pointer (&images);
  glfx_watch_keep_only (loader->image_files, loader->images);
  return TRUE;
}

static gboolean
is_unset (const GlfxLoader *loader)
{
  for (guint i = 0; i < GLFX_N_LOADER_TEXTS; i++) {
    if (loader->texts[i])
      return FALSE;
  }
  return TRUE;
}

static gboolean
follow_changes (GlfxLoader *loader, const GlfxEffect *effect, GError **error)
{
  const gboolean watch = glfx_effect_get_number (effect, "watch");
  const gboolean new_sources = take_texts (loader, effect, 0, GLFX_N_SOURCE_TEXTS) ||
      (watch && glfx_watch_poll (loader->source_files));
  const gboolean new_values = take_texts (loader, effect, GLFX_N_SOURCE_TEXTS, GLFX_N_LOADER_TEXTS);
  const gboolean new_images = watch && glfx_watch_poll (loader->image_files);

  if (is_unset (loader)) {
    drop_shader (loader);
    return TRUE;
  }
  if (!new_sources && !new_values && !new_images)
    return TRUE;
  if ((new_sources || !loader->shader) && !compile (loader, effect, error)) {
    /* Values that came with the bad source may still suit the shader that stays. */
    if (loader->shader && (new_values || new_images))
      activate (loader, effect, new_images, NULL);
    return FALSE;
  }
  return activate (loader, effect, new_images, error);
}

gboolean
glfx_loader_update (GlfxLoader *loader, GlfxEffect *effect, GError **error)
{
  g_autoptr (GError) fault = NULL;

  if (follow_changes (loader, effect, &fault)) {
    loader->has_loaded = TRUE;
    return TRUE;
  }
  if (loader->has_loaded) {
    g_prefix_error (&fault, "The shader stays as it was. ");
    glfx_post (effect->frame->element, GST_MESSAGE_WARNING, fault);
    return TRUE;
  }

  /* The next frame must fail as well, not pass for lack of any change. */
  glfx_loader_clear (loader);
  glfx_loader_init (loader);
  g_propagate_error (error, g_steal_pointer (&fault));
  return FALSE;
}
