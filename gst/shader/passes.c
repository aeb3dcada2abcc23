#include "shader/passes.h"

#include <math.h>

#include "glsl/expression.h"
#include "render/history.h"
#include "shader/inputs.h"
#include "shader/samplers.h"
#include "shaders.h"

/* How far beyond black and white a modifier may go: enough for any exposure, and not so far that
 * half floats overflow in linear light. */
#define MODIFIER_REACH 15
/* A target may have this many pixels, or as many as the frame. */
#define MAX_TARGET_PIXELS (4096 * 4096)

typedef struct {
  GlfxEffect *effect;
  const GlfxLoader *loader;
  const GlfxRecipe *recipe;
  GlfxPicture *input;
  /* These are stored when a sampler first needs them. */
  GlfxPicture *video, *clear;
  /* From a target's name to what it holds now. */
  GHashTable *targets;
} Run;

/* What one kind of shader has kept is upside down to the other. No target has such a name. */
static const gchar *
name_output (const GlfxRecipe *recipe)
{
  return recipe->is_flipped ? " flipped" : " upright";
}

static void
keep_output (GlfxEffect *effect, GlfxPicture *output)
{
  const GlfxShaderState *state = glfx_effect_get_state (effect);
  const GlfxRecipe *recipe = state->loader.shader->recipe;

  glfx_history_keep (effect->session.history, name_output (recipe), effect->n_frames,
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
  if (run->video->texture.shared && (channel->mipmaps || channel->repeats || channel->nearest))
    run->video = glfx_picture_render (run->video, run->video->grid);
  return run->video->texture;
}

static GlfxTexture
get_image (const Run *run, const gchar *location)
{
  GlfxSamplerImage *image = g_hash_table_lookup (run->loader->images, location);
  GError *error = NULL;

  if (glfx_sampler_image_prepare (image, run->effect->frame->buffer, &error))
    return glfx_sampler_image_get_texture (image, run->input->space);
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
    sampler.texture = image ? get_image (run, image) : (GlfxTexture){ 0 };
  } else if (g_str_equal (name, "previous")) {
    sampler.texture =
        get_or_clear (run, glfx_effect_recall (run->effect, name_output (run->recipe)));
    run->effect->drawing.on_output = keep_output;
  } else {
    sampler.texture = get_video (run, &channel);
  }
  sampler.nearest &= sampler.texture.id != 0;
  return sampler;
}

static const GlfxSetting *
find_setting (const GArray *settings, const gchar *name)
{
  for (guint i = 0; i < settings->len; i++) {
    if (g_str_equal (g_array_index (settings, GlfxSetting, i).name, name))
      return &g_array_index (settings, GlfxSetting, i);
  }
  return NULL;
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

/* An input that only sizes a target is no uniform of the program. */
static gdouble
look_up_size (GlfxExpression *expression, const GlfxToken *token)
{
  const Run *run = expression->data;
  const GlfxAnimation *animation = run->effect->animation;
  g_autofree gchar *name = g_strndup (token->text, token->length);
  const GlfxSetting *setting = find_setting (run->loader->settings, name);

  if (g_str_equal (name, "WIDTH") || g_str_equal (name, "HEIGHT"))
    return run->input->space->frame.max[*name == 'H'];
  for (guint i = 0; animation && i < glfx_animation_get_n_tracks (animation); i++) {
    if (g_str_equal (glfx_animation_get_name (animation, i), name))
      return glfx_animation_get_value (animation, i, run->effect->frame->time);
  }
  setting = setting ? setting : find_setting (run->recipe->defaults, name);

  g_autoptr (GArray) numbers = setting ? glfx_setting_get_numbers (setting, 0, NULL) : NULL;
  return numbers && numbers->len == 1 ? g_array_index (numbers, gdouble, 0) : NAN;
}

static gdouble
evaluate_size (Run *run, const gchar *text, gdouble usual)
{
  g_autoptr (GArray) tokens = text ? glfx_tokenize (text) : NULL;
  const GlfxToken *first = tokens ? &g_array_index (tokens, GlfxToken, 0) : NULL;
  const gdouble size = first ? glfx_expression_evaluate ((GlfxExpression){
                                   first, first + tokens->len, FALSE, look_up_size, run })
                             : usual;

  return size < 1 ? 1 : floor (size);
}

static const GlfxSpace *
find_space (Run *run, const GlfxRecipePass *pass)
{
  const GlfxSpace *space = run->input->space;

  if (!pass->target)
    return space;

  const gdouble width = evaluate_size (run, pass->width, space->frame.max[GLFX_X]),
                height = evaluate_size (run, pass->height, space->frame.max[GLFX_Y]);
  GError *error = NULL;

  if (width * height <=
      MAX (MAX_TARGET_PIXELS, space->frame.max[GLFX_X] * space->frame.max[GLFX_Y]))
    return glfx_space_new (space->canvas, &(GstVideoInfo){ .width = width, .height = height });

  (void) glfx_shader_fail (&error, "%s: the size of the target %s %s",
      pass->sources[GLFX_SOURCE_FRAGMENT]->name, pass->target,
      isnan (width + height) ? "is not an expression that can be worked out"
                             : "is beyond the limit of 4096x4096 pixels");
  glfx_canvas_fail (space->canvas, error);
  return space;
}

/* Shaders count on a plain target to clip and to round. */
static GlfxStorage
choose_storage (const GlfxCanvas *canvas, const GlfxRecipePass *pass)
{
  if (pass->target && !pass->is_float)
    return canvas->abilities->bytes;
  return pass->target && canvas->abilities->draws_floats ? canvas->abilities->floats
                                                         : canvas->storage;
}

static GlfxPicture *
draw (Run *run, guint index, GlfxPassInputs inputs)
{
  const GlfxRecipePass *pass = &run->recipe->passes[index];
  const GlfxSpace *space = find_space (run, pass);
  GlfxBindings *bindings = run->loader->bindings->pdata[index];
  GlfxProgram *program = bindings->program->linked;
  const GstGLFuncs *gl = program->context->gl_vtable;
  g_autoptr (GArray) samplers = gather_samplers (run, pass, bindings);
  GlfxPicture *drawn = glfx_picture_new_blank (
      space, choose_storage (space->canvas, pass), glfx_grid_cover (space->frame, 1, 1), TRUE);

  inputs.pass = index;
  inputs.size = space->frame;
  glfx_inputs_offer (bindings, run->effect, &inputs);
  drawn->opaque = bindings->program->is_shadertoy && !pass->target;
  if (!glfx_canvas_set_target (
          space->canvas, &drawn->texture, drawn->texture.width, drawn->texture.height))
    return drawn;

  /* The shader may discard pixels, or move the picture off them. */
  gl->ClearColor (0, 0, 0, drawn->opaque);
  gl->Clear (GL_COLOR_BUFFER_BIT);
  gl->UseProgram (program->handle);
  for (const GlfxBinding *binding = bindings->items; binding < bindings->items + bindings->n_items;
       binding++) {
    if (binding->slot->type->kind != GLFX_KIND_SAMPLER)
      glfx_program_set (program, binding->slot->location, binding->slot->type, 1, binding->numbers);
  }
  glfx_canvas_draw (space->canvas, program, samplers);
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

/* A whole shader was written for a screen, which clips each channel. Unclipped, its colours would
 * come out differently in YUV. */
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

  /* The loader has reported any track that fits nothing. */
  glfx_loader_animate (state->loader.bindings, effect, NULL);
  if (shader->pointwise)
    return run_pointwise (&run, (GlfxPassInputs){ state->delta, -1 });
  state->age = recall_targets (&run, state->age);
  for (guint i = 0; i < recipe->n_passes; i++) {
    const GlfxRecipePass *pass = &recipe->passes[i];

    drawn = draw (&run, i, (GlfxPassInputs){ state->delta, state->age });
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
