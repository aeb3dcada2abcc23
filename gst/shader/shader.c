#include "shader/shader.h"

#include "shader/loader.h"
#include "shader/samplers.h"
#include "shaders.h"

#include <gst/gl/gstglfuncs.h>
#include <math.h>

/* How far beyond black and white a modifier may go: enough for any exposure, and not so far that
 * half floats overflow in linear light. */
#define MODIFIER_REACH 15

enum {
  N_SHADERTOY_CHANNELS = 4
};

typedef struct {
  GlfxLoader loader;
  gdouble delta;

} State;

/* What one frame's draw reads. */
typedef struct {
  /* For each of the program's slots; all zero where that is no sampler, or has nothing to read. */
  GlfxTexture *textures;
  /* The input, if the shader reads it. */
  GlfxPicture *video;
} Samplers;

static gboolean
load (GlfxEffect *effect, GError **error)
{
  State *state = glfx_effect_get_state (effect);

  glfx_loader_init (&state->loader);
  return TRUE;
}

static void
unload (GlfxEffect *effect)
{
  State *state = glfx_effect_get_state (effect);

  glfx_loader_clear (&state->loader);
}

static gboolean
update (GlfxEffect *effect, gdouble time, gdouble delta, GError **error)
{
  State *state = glfx_effect_get_state (effect);

  state->delta = delta;
  return glfx_loader_update (&state->loader, effect, error);
}

/* What one kind of shader has kept is upside down to the other. */
static const gchar *
get_history_name (const State *state)
{
  return state->loader.program->is_shadertoy ? "flipped" : "upright";
}

static void
keep_output (GlfxEffect *effect, GlfxPicture *output)
{
  const State *state = glfx_effect_get_state (effect);

  glfx_effect_keep (effect, get_history_name (state),
      glfx_picture_flip (glfx_picture_unpremultiply (output), state->loader.program->is_shadertoy));
}

static GlfxTexture
get_previous (GlfxEffect *effect)
{
  const GlfxPicture *previous =
      glfx_effect_recall (effect, get_history_name (glfx_effect_get_state (effect)));

  effect->drawing.on_output = keep_output;
  return (
      previous ? previous : glfx_picture_flatten (glfx_picture_new_grey (effect->drawing.space, 0)))
      ->texture;
}

static GlfxTexture
get_image (GlfxEffect *effect, GlfxSamplerImage *image)
{
  GError *error = NULL;

  if (glfx_sampler_image_prepare (image, effect->frame->buffer, &error))
    return glfx_sampler_image_get_texture (image, effect->drawing.space);
  glfx_canvas_fail (effect->drawing.space->canvas, error);
  return (GlfxTexture){ 0 };
}

/* As in glshader, a sampler that is given nothing reads the input, whatever its name. Shadertoy's
 * other channels are black. */
static Samplers
gather_samplers (GlfxEffect *effect, const GlfxLoader *loader, GlfxPicture *input)
{
  Samplers samplers = { g_new0 (GlfxTexture, loader->bindings->n_items) };

  for (guint i = 0; i < loader->bindings->n_items; i++) {
    const GlfxBinding *binding = &loader->bindings->items[i];
    const gchar *name = binding->slot->name;

    if (binding->slot->type->kind != GLFX_KIND_SAMPLER)
      continue;
    if (binding->image) {
      samplers.textures[i] =
          get_image (effect, g_hash_table_lookup (loader->images, binding->image));
    } else if (g_str_equal (name, "previous")) {
      samplers.textures[i] = get_previous (effect);
    } else if (!g_str_has_prefix (name, "iChannel") || g_str_equal (name, "iChannel0")) {
      if (!samplers.video)
        samplers.video = glfx_store_for_sampler (input, loader->program->is_shadertoy);
      samplers.textures[i] = samplers.video->texture;
    }
  }
  return samplers;
}

static void
offer_channel_sizes (GlfxBindings *bindings, const Samplers *samplers, GlfxRect frame)
{
  gfloat sizes[3 * N_SHADERTOY_CHANNELS] = { frame.max[GLFX_X], frame.max[GLFX_Y] };

  for (guint channel = 0; channel < N_SHADERTOY_CHANNELS; channel++) {
    g_autofree gchar *name = g_strdup_printf ("iChannel%u", channel);
    const GlfxBinding *binding = g_hash_table_lookup (bindings->by_name, name);

    if (binding) {
      sizes[3 * channel] = samplers->textures[binding - bindings->items].width;
      sizes[3 * channel + 1] = samplers->textures[binding - bindings->items].height;
    }
    sizes[3 * channel + 2] = 1;
  }
  glfx_bindings_offer (bindings, "iChannelResolution", sizes, G_N_ELEMENTS (sizes));
}

/* All follow from the stream and the mouse, so a frame is the same after a seek. */
static void
offer_inputs (GlfxBindings *bindings, const GlfxFrameContext *frame, gdouble delta)
{
  const GstVideoInfo *info = frame->info;
  const gdouble time = frame->time, width = info->width, height = info->height;
  const gdouble rate = info->fps_n > 0 ? (gdouble) info->fps_n / info->fps_d : 30;
  const gdouble x = frame->has_pointer ? frame->pointer[GLFX_X] : 0.5;
  const gdouble y = frame->has_pointer ? frame->pointer[GLFX_Y] : 0.5;
  const gdouble seen = frame->has_pointer ? 1 : 0;

  glfx_bindings_offer (bindings, "time", GLFX_FLOATS (time));
  glfx_bindings_offer (bindings, "width", GLFX_FLOATS (width));
  glfx_bindings_offer (bindings, "height", GLFX_FLOATS (height));
  glfx_bindings_offer (bindings, "pointer", GLFX_FLOATS (x, y));

  glfx_bindings_offer (bindings, "iResolution",
      GLFX_FLOATS (width, height, info->par_n > 0 ? (gdouble) info->par_n / info->par_d : 1));
  glfx_bindings_offer (bindings, "iTime", GLFX_FLOATS (time));
  glfx_bindings_offer (bindings, "iTimeDelta", GLFX_FLOATS (delta > 0 ? delta : 1 / rate));
  glfx_bindings_offer (bindings, "iFrame", GLFX_FLOATS (round (time * rate)));
  glfx_bindings_offer (bindings, "iFrameRate", GLFX_FLOATS (rate));
  glfx_bindings_offer (bindings, "iChannelTime", GLFX_FLOATS (time, time, time, time));
  glfx_bindings_offer (
      bindings, "iMouse", GLFX_FLOATS (seen * x * width, seen * (1 - y) * height, 0, 0));
  glfx_bindings_offer (bindings, "iDate", GLFX_FLOATS (1970, 0, 1, time));
  glfx_bindings_offer (bindings, "iSampleRate", GLFX_FLOATS (44100));
}

static void
send_tracks (const GlfxEffect *effect, const GlfxBindings *bindings)
{
  const GlfxAnimation *animation = effect->animation;

  for (guint i = 0; animation && i < glfx_animation_get_n_tracks (animation); i++) {
    const gchar *name = glfx_animation_get_name (animation, i);
    const gdouble value = glfx_animation_get_value (animation, i, effect->frame->time);
    const GlfxSlot *slot;

    /* The loader has reported any track that fits nothing. */
    if (glfx_animation_is_open (animation, i) &&
        glfx_bindings_find_float (bindings, name, &slot, NULL) && slot)
      glfx_program_set (bindings->program->linked, slot->location, slot->type, 1, &value);
  }
}

static void
draw (const GlfxEffect *effect, const GlfxBindings *bindings, const GlfxTexture *textures)
{
  GlfxProgram *program = bindings->program->linked;
  const GstGLFuncs *gl = program->context->gl_vtable;
  g_autoptr (GArray) samplers = g_array_new (FALSE, FALSE, sizeof (GlfxSampler));

  /* The shader may discard pixels, or move the picture off them. */
  gl->ClearColor (0, 0, 0, bindings->program->is_shadertoy);
  gl->Clear (GL_COLOR_BUFFER_BIT);
  gl->UseProgram (program->handle);
  for (guint i = 0; i < bindings->n_items; i++) {
    const GlfxSlot *slot = bindings->items[i].slot;

    if (slot->type->kind == GLFX_KIND_SAMPLER)
      g_array_append_vals (samplers, &(GlfxSampler){ slot->location, textures[i] }, 1);
    else
      glfx_program_set (program, slot->location, slot->type, 1, bindings->items[i].numbers);
  }
  send_tracks (effect, bindings);
  glfx_canvas_draw (effect->drawing.space->canvas, program, samplers);
}

/* A whole shader was written for a screen, which clips each channel. Unclipped, its colours would
 * come out differently in YUV. */
static GlfxPicture *
finish (const GlfxUserProgram *program, GlfxPicture *drawn, GlfxPicture *video)
{
  GlfxPicture *safe = glfx_picture_derive (drawn, glfx_user_finish_glsl);

  const gboolean may_be_clear = video && !video->opaque;

  glfx_picture_set_input (safe, "original", program->is_whole || may_be_clear ? video : NULL);
  glfx_picture_set_constant (safe, "MAY_BE_CLEAR", may_be_clear);
  glfx_picture_set_uniform (safe, "reach", GLFX_FLOATS (program->is_whole ? 0 : MODIFIER_REACH));
  return glfx_picture_premultiply (glfx_picture_flip (safe, program->is_shadertoy));
}

static GlfxPicture *
render (GlfxEffect *effect, GlfxPicture *input)
{
  const State *state = glfx_effect_get_state (effect);
  const GlfxLoader *loader = &state->loader;
  const GlfxSpace *space = input->space;
  GlfxCanvas *canvas = space->canvas;

  if (!loader->program)
    return input;

  const Samplers samplers = gather_samplers (effect, loader, input);
  offer_inputs (loader->bindings, effect->frame, state->delta);
  offer_channel_sizes (loader->bindings, &samplers, space->frame);

  GlfxPicture *drawn =
      glfx_picture_new_blank (space, canvas->storage, glfx_grid_cover (space->frame, 1, 1), TRUE);
  if (glfx_canvas_set_target (canvas, &drawn->texture, drawn->texture.width, drawn->texture.height))
    draw (effect, loader->bindings, samplers.textures);
  drawn->opaque = loader->program->is_shadertoy;
  g_free (samplers.textures);
  return finish (loader->program, drawn, samplers.video);
}

const GlfxEffectInfo glfx_shader_info = {
  .name = "shader",
  .description = "Runs your own GLSL: a snippet, a whole shader, or one from Shadertoy",
  .params =
      (const GlfxParam[]){
          { "modifier", GLFX_PARAM_TEXT, "GLSL to insert into the fragment shader" },
          { "modifier-location", GLFX_PARAM_TEXT, "A file that holds the modifier" },
          { "vertex-modifier", GLFX_PARAM_TEXT, "GLSL to insert into the vertex shader" },
          { "vertex-modifier-location", GLFX_PARAM_TEXT, "A file that holds the vertex modifier" },
          { "fragment", GLFX_PARAM_TEXT, "A whole fragment shader, with main() or mainImage()" },
          { "fragment-location", GLFX_PARAM_TEXT, "A file that holds the fragment shader" },
          { "vertex", GLFX_PARAM_TEXT, "A whole vertex shader" },
          { "vertex-location", GLFX_PARAM_TEXT, "A file that holds the vertex shader" },
          { "uniforms", GLFX_PARAM_TEXT, "Values, such as k=0.5,shade=<1,0,0>,paper=paper.png" },
          { "watch", GLFX_PARAM_SWITCH, "Reload shaders and their images when the files change" },
          { NULL },
      },
  .flags = (GlfxEffectFlags) GLFX_EFFECT_OPEN_TRACKS,
  .state_size = sizeof (State),
  .load = load,
  .update = update,
  .render = render,
  .unload = unload,
};
