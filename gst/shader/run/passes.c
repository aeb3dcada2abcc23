#include "shader/run/passes.h"

#include "render/history.h"
#include "shader/run/inputs.h"
#include "shader/run/samplers.h"
#include "shader/run/targets.h"
#include "shaders.h"

/* How far beyond black and white a modifier may go: enough for any exposure, and not so far that
 * half floats overflow in linear light. */
#define MODIFIER_REACH 15

typedef struct {
  GlfxEffect *effect;
  const GlfxLoader *loader;
  const GlfxRecipe *recipe;
  GlfxPicture *input;
  /* The input and a transparent frame, each put in a texture when a sampler first needs it. */
  GlfxPicture *video, *clear;
  /* From a target's name to what it holds now. */
  GHashTable *targets;
} Run;

/* The name under which the output is kept for `previous`. Flipped and upright shaders use different
 * names, so that neither reads the other's output upside down. The space keeps them apart from
 * targets' names. */
static const gchar *
get_history_name (const GlfxRecipe *recipe)
{
  return recipe->is_flipped ? " flipped" : " upright";
}

static void
keep_output (GlfxEffect *effect, GlfxPicture *output)
{
  const GlfxShaderState *state = glfx_effect_get_state (effect);
  const GlfxRecipe *recipe = state->loader.shader->recipe;

  glfx_history_keep (effect->session.history, get_history_name (recipe), effect->n_frames,
      glfx_picture_flip (glfx_picture_unpremultiply (output), recipe->is_flipped),
      output->space->canvas->storage);
}

static GlfxTexture
get_or_clear (Run *run, const GlfxPicture *picture)
{
  if (!picture && !run->clear)
    run->clear = glfx_picture_flatten (glfx_picture_new_grey (run->input->space, 0));
  return (picture ? picture : run->clear)->texture;
}

static GlfxTexture
get_video (Run *run, const GlfxChannel *channel)
{
  if (!run->video)
    run->video = glfx_store_for_sampler (run->input, run->recipe->is_flipped);
  /* These settings would change a texture that other contexts may be reading, so they get a
   * copy. */
  if (run->video->texture.shared && (channel->mipmaps || channel->repeats || channel->nearest))
    run->video = glfx_picture_render (run->video, run->video->grid);
  return run->video->texture;
}

static GlfxTexture
get_image (const Run *run, const gchar *sampler, const gchar *location)
{
  static const gchar *const of_transitions[] = { "to", "endImage", NULL };
  GlfxSamplerImage *image = g_hash_table_lookup (run->loader->images, location);
  GError *error = NULL;

  if (glfx_sampler_image_prepare (
          image, run->effect->frame->buffer, run->effect->is_analysed, &error))
    return glfx_sampler_image_get_texture (
        image, run->input->space, g_strv_contains (of_transitions, sampler));
  glfx_canvas_fail (run->input->space->canvas, error);
  return (GlfxTexture){ 0 };
}

/* As in glshader, a sampler that is given nothing reads the input, whatever its name. Shadertoy's
 * other channels are black, and its pictures repeat, which its shaders count on for noise. */
static GlfxChannel
find_channel (const Run *run, const GlfxRecipePass *pass, const GlfxUserProgram *program,
    const gchar *name, const gchar *image)
{
  for (gsize i = 0; i < G_N_ELEMENTS (pass->channels); i++) {
    if (g_strcmp0 (pass->channels[i].sampler, name) == 0)
      return pass->channels[i];
  }
  if (g_hash_table_contains (run->targets, name))
    return (GlfxChannel){ name, name, GLFX_READS_TARGET };
  if (image || (g_str_has_prefix (name, "iChannel") && !g_str_equal (name, "iChannel0")))
    return (GlfxChannel){ name, .kind = GLFX_READS_IMAGE, .mipmaps = program->reads_levels,
      .repeats = program->is_shadertoy && image && *image != '@' };
  return (GlfxChannel){ name, .kind = GLFX_READS_VIDEO, .mipmaps = program->reads_levels };
}

static GlfxSampler
make_sampler (Run *run, const GlfxRecipePass *pass, const GlfxUserProgram *program,
    const gchar *name, const gchar *image)
{
  const GlfxChannel channel = find_channel (run, pass, program, name, image);
  GlfxSampler sampler = { .nearest = channel.nearest, channel.mipmaps, channel.repeats };

  if (channel.kind == GLFX_READS_TARGET) {
    sampler.texture =
        get_or_clear (run, channel.name ? g_hash_table_lookup (run->targets, channel.name) : NULL);
  } else if (channel.kind == GLFX_READS_IMAGE) {
    sampler.texture = image ? get_image (run, name, image) : (GlfxTexture){ 0 };
  } else if (g_str_equal (name, "previous")) {
    sampler.texture =
        get_or_clear (run, glfx_effect_recall (run->effect, get_history_name (run->recipe)));
    run->effect->drawing.on_output = keep_output;
  } else {
    sampler.texture = get_video (run, &channel);
  }
  if (channel.is_upside_down && sampler.texture.id)
    sampler.texture = glfx_texture_flip (run->input->space->canvas, &sampler.texture);
  sampler.nearest &= sampler.texture.id != 0;
  return sampler;
}

/* A shader may ask for the size of an image that it never reads. */
static void
offer_unread_sizes (Run *run, const GlfxRecipePass *pass, GlfxBindings *bindings)
{
  const GlfxRect frame = run->input->space->frame;
  const GlfxTexture video = { 0, frame.max[GLFX_X], frame.max[GLFX_Y] };

  glfx_inputs_offer_image (bindings, "iChannel0", &video);
  for (gsize i = 0; i < G_N_ELEMENTS (pass->channels); i++) {
    if (pass->channels[i].sampler && pass->channels[i].kind != GLFX_READS_IMAGE)
      glfx_inputs_offer_image (bindings, pass->channels[i].sampler, &video);
  }
  for (guint i = 0; i < bindings->n_items; i++) {
    const gchar *name = bindings->items[i].slot->name;

    if (*name == '_' &&
        (g_str_has_suffix (name, "_imgSize") || g_str_has_suffix (name, "_imgRect")) &&
        strlen (name) > strlen ("__imgSize")) {
      g_autofree gchar *image = g_strndup (name + 1, strlen (name) - strlen ("__imgSize"));
      const GlfxPicture *target = g_hash_table_lookup (run->targets, image);

      glfx_inputs_offer_image (bindings, image, target ? &target->texture : &video);
    }
  }
}

static GArray *
gather_samplers (Run *run, const GlfxRecipePass *pass, GlfxBindings *bindings)
{
  GArray *samplers = g_array_new (FALSE, FALSE, sizeof (GlfxSampler));

  offer_unread_sizes (run, pass, bindings);
  for (const GlfxBinding *binding = bindings->items; binding < bindings->items + bindings->n_items;
       binding++) {
    if (binding->slot->type->kind != GLFX_KIND_SAMPLER)
      continue;

    GlfxSampler sampler =
        make_sampler (run, pass, bindings->program, binding->slot->name, binding->image);
    sampler.location = binding->slot->location;
    g_array_append_val (samplers, sampler);
    glfx_inputs_offer_image (bindings, binding->slot->name, &sampler.texture);
  }
  return samplers;
}

/* Shaders count on a target that is not a float one to clip and to round, so it gets 8 bits. */
static GlfxStorage
choose_storage (const GlfxCanvas *canvas, const GlfxRecipePass *pass)
{
  if (pass->target && !pass->is_float)
    return canvas->abilities->bytes;
  return pass->target && canvas->abilities->draws_floats ? canvas->abilities->floats
                                                         : canvas->storage;
}

static GlfxPicture *
draw (Run *run, GlfxPassInputs inputs)
{
  const GlfxRecipePass *pass = &run->recipe->passes[inputs.pass];
  const GlfxSpace *space = !pass->target
      ? run->input->space
      : glfx_space_new (run->input->space->canvas,
            &(GstVideoInfo){ .width = inputs.size.max[GLFX_X], .height = inputs.size.max[GLFX_Y] });
  GlfxBindings *bindings = run->loader->bindings->pdata[inputs.pass];
  GlfxProgram *program = bindings->program->linked;
  const GstGLFuncs *gl = program->context->gl_vtable;
  g_autoptr (GArray) samplers = gather_samplers (run, pass, bindings);
  GlfxPicture *drawn = glfx_picture_new_blank (
      space, choose_storage (space->canvas, pass), glfx_grid_cover (space->frame, 1, 1), TRUE);

  glfx_inputs_offer (bindings, run->effect, &inputs);
  drawn->opaque = bindings->program->is_shadertoy && !pass->target;

  /* The shader may discard pixels, or move the picture off them. Those are cleared, except that a
   * persistent target keeps what it had under discarded ones. */
  GlfxPicture *before = pass->is_persistent && pass->target && bindings->program->discards
      ? g_hash_table_lookup (run->targets, pass->target)
      : NULL;
  if (before) {
    GlfxPicture *kept = glfx_picture_stretch (before, space, space->frame);

    kept->bilinear = FALSE;
    glfx_picture_draw (kept, &(GlfxTarget){ drawn->texture, drawn->grid }, space->frame);
  }
  if (!glfx_canvas_set_target (
          space->canvas, &drawn->texture, drawn->texture.width, drawn->texture.height))
    return drawn;
  if (!before) {
    gl->ClearColor (0, 0, 0, drawn->opaque);
    gl->Clear (GL_COLOR_BUFFER_BIT);
  }
  gl->UseProgram (program->handle);
  for (const GlfxBinding *binding = bindings->items; binding < bindings->items + bindings->n_items;
       binding++) {
    if (binding->slot->type->kind != GLFX_KIND_SAMPLER)
      glfx_program_set (program, binding->slot->location, binding->slot->type, 1, binding->numbers);
  }
  glfx_canvas_draw (space->canvas, program, samplers, NULL);
  return drawn;
}

/* Returns the age of the persistent targets, or -1 if there are none. */
static gint64
recall_targets (const Run *run, gint64 last_age)
{
  gint64 age = -1;

  for (const GlfxRecipePass *pass = run->recipe->passes;
       pass < run->recipe->passes + run->recipe->n_passes; pass++) {
    GlfxPicture *last =
        pass->target && pass->is_persistent ? glfx_effect_recall (run->effect, pass->target) : NULL;

    if (pass->target && (last || !g_hash_table_contains (run->targets, pass->target)))
      g_hash_table_insert (run->targets, (gpointer) pass->target, last);
    if (pass->target && pass->is_persistent)
      age = last ? last_age + 1 : 0;
  }
  return age;
}

/* Turns what the shader drew into an upright, premultiplied picture with no NaN. A whole shader was
 * written for a screen, which clips each channel, so it is clipped here too. Its colours would
 * otherwise come out differently in Y'CbCr. */
static GlfxPicture *
finish (const GlfxUserProgram *program, GlfxPicture *drawn, GlfxPicture *video, gboolean flipped)
{
  GlfxPicture *safe = glfx_picture_derive (drawn, glfx_user_finish_glsl);
  const gboolean may_be_clear = video && !video->opaque;

  glfx_picture_set_input (safe, "original", program->is_whole || may_be_clear ? video : NULL);
  glfx_picture_set_constant (safe, "MAY_BE_CLEAR", may_be_clear);
  glfx_picture_set_uniform (safe, "reach", GLFX_FLOATS (program->is_whole ? 0 : MODIFIER_REACH));
  return glfx_picture_premultiply (glfx_picture_flip (safe, flipped));
}

static GlfxPicture *
run_pointwise (const Run *run, GlfxPassInputs inputs)
{
  GlfxBindings *bindings = run->loader->bindings->pdata[0];
  GlfxPicture *video = glfx_picture_unpremultiply (run->input);
  GlfxPicture *drawn = glfx_pointwise_apply (run->loader->shader->pointwise, video);
  const GArray *uniforms = drawn->snippet->uniforms;

  inputs.size = video->space->frame;
  glfx_inputs_offer (bindings, run->effect, &inputs);
  for (guint u = 0; u < uniforms->len; u++) {
    const GlfxUniform *uniform = &g_array_index (uniforms, GlfxUniform, u);
    const GlfxBinding *first = g_hash_table_lookup (bindings->by_name, uniform->name);
    const gsize width = GLFX_TYPE_WIDTH (uniform->type);

    for (gsize i = 0; first && i < CLAMP (first->slot->length, 1, uniform->length); i++)
      memcpy (
          drawn->numbers + uniform->offset + i * width, first[i].numbers, width * sizeof (gdouble));
  }
  return finish (bindings->program, drawn, video, FALSE);
}

GlfxPicture *
glfx_passes_run (GlfxEffect *effect, GlfxPicture *input)
{
  GlfxShaderState *state = glfx_effect_get_state (effect);
  const GlfxUserShader *shader = state->loader.shader;
  const GlfxRecipe *recipe = shader->recipe;
  const GlfxSpace *space = input->space;
  g_autoptr (GHashTable) targets = g_hash_table_new (g_str_hash, g_str_equal);
  Run run = { effect, &state->loader, recipe, input, .targets = targets };
  GlfxPicture *drawn = input;
  GlfxRect sizes[GLFX_MAX_PASSES];
  GError *error = NULL;

  /* The loader has reported any track that fits nothing. */
  glfx_loader_animate (state->loader.bindings, effect, NULL);
  if (shader->pointwise)
    return run_pointwise (&run, (GlfxPassInputs){ state->delta, -1 });
  if (!glfx_targets_measure (recipe, effect, state->loader.settings, space->frame, sizes, &error)) {
    glfx_canvas_fail (space->canvas, error);
    return input;
  }
  state->age = recall_targets (&run, state->age);
  for (guint i = 0; i < recipe->n_passes; i++) {
    const GlfxRecipePass *pass = &recipe->passes[i];

    drawn = draw (&run, (GlfxPassInputs){ state->delta, state->age, i, sizes[i] });
    if (pass->target)
      g_hash_table_insert (targets, (gpointer) pass->target, drawn);
    if (pass->target && pass->is_persistent)
      glfx_history_keep (effect->session.history, pass->target, effect->n_frames, drawn,
          choose_storage (space->canvas, pass));
  }
  if (drawn->space != space)
    drawn = glfx_picture_stretch (drawn, space, space->frame);
  return finish (
      shader->programs->pdata[recipe->n_passes - 1], drawn, run.video, recipe->is_flipped);
}
