/* glfxshader: runs the user's own GLSL. */

#include "effects/effects.h"
#include "effects/shader/loader.h"
#include "effects/shader/samplers.h"
#include "render/draw.h"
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
  GlfxKeptTexture previous;
  /* The effect's count of frames when `previous` was drawn. */
  guint64 previous_frame;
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
  glfx_texture_clear (&state->previous.texture, effect->context);
}

static gboolean
update (GlfxEffect *effect, gdouble time, gdouble delta, GError **error)
{
  State *state = glfx_effect_get_state (effect);

  state->delta = delta;
  return glfx_loader_update (&state->loader, effect, error);
}

static void
keep_output (GlfxEffect *effect, GlfxPicture *output)
{
  State *state = glfx_effect_get_state (effect);

  glfx_kept_texture_draw (&state->previous, output, glfx_grid_cover (effect->canvas->frame, 1, 1),
      state->loader.program->is_shadertoy);
  state->previous_frame = effect->n_frames;
}

/* After frames that the effect sat out, what it kept is no longer the last frame. */
static GlfxTexture
get_previous (GlfxEffect *effect)
{
  State *state = glfx_effect_get_state (effect);

  if (effect->flushed || state->previous_frame + 1 < effect->n_frames ||
      !state->previous.texture.id || state->previous.flipped != state->loader.program->is_shadertoy)
    keep_output (effect, glfx_picture_new_grey (effect->canvas, 0));
  effect->on_output = keep_output;
  return state->previous.texture;
}

static GlfxTexture
get_image (GlfxEffect *effect, GlfxSamplerImage *image)
{
  GError *error = NULL;

  if (glfx_sampler_image_prepare (image, effect->moment->buffer, &error))
    return glfx_sampler_image_get_texture (image, effect->canvas);
  glfx_canvas_fail (effect->canvas, error);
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

    if (binding->slot->type->kind != GLFX_SLOT_SAMPLER)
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
offer_channel_sizes (GlfxBindings *bindings, const Samplers *samplers, const GlfxCanvas *canvas)
{
  gfloat sizes[3 * N_SHADERTOY_CHANNELS] = { canvas->frame.max[GLFX_X], canvas->frame.max[GLFX_Y] };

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
offer_inputs (GlfxBindings *bindings, const GlfxMoment *moment, gdouble delta)
{
  const GstVideoInfo *info = moment->info;
  const gdouble time = moment->time, width = info->width, height = info->height;
  const gdouble rate = info->fps_n > 0 ? (gdouble) info->fps_n / info->fps_d : 30;
  const gdouble x = moment->has_pointer ? moment->pointer[GLFX_X] : 0.5;
  const gdouble y = moment->has_pointer ? moment->pointer[GLFX_Y] : 0.5;
  const gdouble seen = moment->has_pointer ? 1 : 0;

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
    const gdouble value = glfx_animation_get_value (animation, i, effect->moment->time);
    const GlfxSlot *slot;

    /* The loader has reported any track that fits nothing. */
    if (glfx_params_find (effect->info, name) < 0 &&
        glfx_bindings_find_float (bindings, name, &slot, NULL) && slot)
      glfx_slot_send (slot, effect->context, &value);
  }
}

static void
draw (const GlfxEffect *effect, GlfxUserProgram *program, const GlfxBindings *bindings,
    const Samplers *samplers)
{
  const GstGLFuncs *gl = effect->context->gl_vtable;
  guint n_units = 0;

  /* The shader may discard pixels, or move the picture off them. */
  gl->ClearColor (0, 0, 0, bindings->program->is_shadertoy);
  gl->Clear (GL_COLOR_BUFFER_BIT);
  gl->UseProgram (bindings->program->handle);
  for (guint i = 0; i < bindings->n_items; i++) {
    const GlfxBinding *binding = &bindings->items[i];

    if (binding->slot->type->kind == GLFX_SLOT_SAMPLER) {
      gl->ActiveTexture (GL_TEXTURE0 + n_units);
      gl->BindTexture (GL_TEXTURE_2D, samplers->textures[i].id);
      gl->Uniform1i (binding->slot->location, n_units++);
    } else {
      glfx_slot_send (binding->slot, effect->context, binding->numbers);
    }
  }
  send_tracks (effect, bindings);

  if (program->canary >= 0 &&
      glfx_canvas_verify (effect->canvas, program->canary, glfx_user_program_draw, program))
    program->canary = -1;
  glfx_user_program_draw (program);

  while (n_units-- > 0) {
    gl->ActiveTexture (GL_TEXTURE0 + n_units);
    gl->BindTexture (GL_TEXTURE_2D, 0);
  }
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
  return glfx_picture_weight (glfx_picture_flip (safe, program->is_shadertoy));
}

static GlfxPicture *
render (GlfxEffect *effect, GlfxPicture *input)
{
  const State *state = glfx_effect_get_state (effect);
  const GlfxLoader *loader = &state->loader;
  GlfxCanvas *canvas = effect->canvas;

  if (!loader->program)
    return input;

  const Samplers samplers = gather_samplers (effect, loader, input);
  offer_inputs (loader->bindings, effect->moment, state->delta);
  offer_channel_sizes (loader->bindings, &samplers, canvas);

  GlfxPicture *drawn =
      glfx_picture_new_blank (canvas, canvas->storage, glfx_grid_cover (canvas->frame, 1, 1), TRUE);
  if (glfx_canvas_aim (canvas, &drawn->texture, drawn->texture.width, drawn->texture.height))
    draw (effect, loader->program, loader->bindings, &samplers);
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
