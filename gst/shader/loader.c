#include "shader/loader.h"

#include "shader/samplers.h"

/* The first are in the order of GlfxSourceRole. */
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
  g_clear_pointer (&loader->bindings, glfx_bindings_free);
  g_clear_pointer (&loader->program, glfx_user_program_free);
  g_clear_pointer (&loader->waiting, glfx_user_program_free);
}

void
glfx_loader_clear (GlfxLoader *loader)
{
  drop_shader (loader);
  for (guint i = 0; i < GLFX_N_LOADER_TEXTS; i++)
    g_clear_pointer (&loader->texts[i], g_ref_string_release);
  glfx_watch_free (loader->source_files);
  glfx_watch_free (loader->image_files);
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
compile (GlfxLoader *loader, GstGLContext *context, GError **error)
{
  GlfxSource *sources[GLFX_N_SOURCES] = { NULL };
  gboolean readable = TRUE;

  g_clear_pointer (&loader->waiting, glfx_user_program_free);
  glfx_watch_keep_only (loader->source_files, NULL);
  for (GlfxSourceRole role = 0; role < GLFX_N_SOURCES; role++) {
    if (loader->texts[2 * role + 1])
      glfx_watch_add (loader->source_files, loader->texts[2 * role + 1]);
    readable = readable && read_source (loader, role, &sources[role], error);
  }
  if (readable)
    loader->waiting = glfx_user_program_new (context, sources, error);
  for (GlfxSourceRole role = 0; role < GLFX_N_SOURCES; role++)
    g_clear_pointer (&sources[role], glfx_source_free);
  return loader->waiting != NULL;
}

static gboolean
check_tracks (const GlfxEffect *effect, const GlfxBindings *bindings, GError **error)
{
  const GlfxAnimation *animation = effect->animation;

  for (guint i = 0; animation && i < glfx_animation_get_n_tracks (animation); i++) {
    const gchar *name = glfx_animation_get_name (animation, i);
    const GlfxSlot *slot;

    if (glfx_animation_is_open (animation, i) &&
        !glfx_bindings_find_float (bindings, name, &slot, error)) {
      g_prefix_error (
          error, "animate: the track \"%s\" is no property that can be animated, and  ", name);
      return FALSE;
    }
  }
  return TRUE;
}

/* Those in @reusable, which may be NULL, are not read again. */
static GHashTable *
load_images (GlfxLoader *loader, const GlfxEffect *effect, const GlfxBindings *bindings,
    GHashTable *reusable, GError **error)
{
  g_autoptr (GHashTable) images = g_hash_table_new_full (
      g_str_hash, g_str_equal, g_free, (GDestroyNotify) glfx_sampler_image_unref);

  for (guint i = 0; i < bindings->n_items; i++) {
    const gchar *location = bindings->items[i].image;
    if (!location || g_hash_table_contains (images, location))
      continue;

    GlfxSamplerImage *image = reusable ? g_hash_table_lookup (reusable, location) : NULL;
    if (!image && *location != '@')
      glfx_watch_add (loader->image_files, location);
    image = image ? g_rc_box_acquire (image)
                  : glfx_sampler_image_new (
                        effect->session.context, location, bindings->program->is_shadertoy, error);
    if (image)
      g_hash_table_insert (images, g_strdup (location), image);
    if (!image || !glfx_sampler_image_prepare (image, effect->frame->buffer, error)) {
      g_prefix_error (error, "uniforms: %s: ", bindings->items[i].slot->name);
      return NULL;
    }
  }
  return g_steal_pointer (&images);
}

/* Gives the newest program its values, and puts both in force. */
static gboolean
put_in_force (GlfxLoader *loader, const GlfxEffect *effect, gboolean reread_images, GError **error)
{
  const GlfxUserProgram *program = loader->waiting ? loader->waiting : loader->program;
  g_autoptr (GlfxBindings) bindings =
      glfx_bindings_new (program, glfx_effect_get_text (effect, "uniforms"), error);

  if (!bindings || !check_tracks (effect, bindings, error))
    return FALSE;

  const gboolean reuse =
      !reread_images && loader->program && loader->program->is_shadertoy == program->is_shadertoy;
  GHashTable *images = load_images (loader, effect, bindings, reuse ? loader->images : NULL, error);
  if (!images)
    return FALSE;

  GlfxUserProgram *newest =
      loader->waiting ? g_steal_pointer (&loader->waiting) : g_steal_pointer (&loader->program);
  drop_shader (loader);
  loader->program = newest;
  loader->bindings = g_steal_pointer (&bindings);
  loader->images = images;
  glfx_watch_keep_only (loader->image_files, images);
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
  if ((new_sources || !loader->program) && !compile (loader, effect->session.context, error)) {
    /* Values that came with the bad source may still suit the shader that stays. */
    if (loader->program && (new_values || new_images))
      put_in_force (loader, effect, new_images, NULL);
    return FALSE;
  }
  return put_in_force (loader, effect, new_images, error);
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
