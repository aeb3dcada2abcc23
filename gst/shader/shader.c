#include "shader/shader.h"

#include "shader/run/passes.h"

static gboolean
load (GlfxEffect *effect, GError **error)
{
  GlfxShaderState *state = glfx_effect_get_state (effect);

  glfx_loader_init (&state->loader);
  return TRUE;
}

static void
unload (GlfxEffect *effect)
{
  GlfxShaderState *state = glfx_effect_get_state (effect);

  glfx_loader_clear (&state->loader);
}

static gboolean
update (GlfxEffect *effect, gdouble time, gdouble delta, GError **error)
{
  GlfxShaderState *state = glfx_effect_get_state (effect);

  state->delta = delta;
  return glfx_loader_update (&state->loader, effect, error);
}

static GlfxPicture *
render (GlfxEffect *effect, GlfxPicture *input)
{
  GlfxShaderState *state = glfx_effect_get_state (effect);

  return state->loader.shader ? glfx_passes_run (effect, input) : input;
}

const GlfxEffectInfo glfx_shader_info = {
  .name = "shader",
  .description = "Runs your own GLSL: a snippet, a whole shader, Shadertoy, ISF or gl-transitions",
  .example = "modifier=\"gl_FragColor.rgb = 1.0 - gl_FragColor.rgb;\"",
  .params =
      (const GlfxParam[]){
          { "modifier", GLFX_PARAM_TEXT, "GLSL to insert into the fragment shader" },
          { "modifier-location", GLFX_PARAM_TEXT, "A file that holds the modifier" },
          { "vertex-modifier", GLFX_PARAM_TEXT, "GLSL to insert into the vertex shader" },
          { "vertex-modifier-location", GLFX_PARAM_TEXT, "A file that holds the vertex modifier" },
          { "fragment", GLFX_PARAM_TEXT,
              "A whole fragment shader, ISF, a transition, or Shadertoy's JSON" },
          { "fragment-location", GLFX_PARAM_TEXT, "A file that holds the fragment shader" },
          { "vertex", GLFX_PARAM_TEXT, "A whole vertex shader" },
          { "vertex-location", GLFX_PARAM_TEXT, "A file that holds the vertex shader" },
          { "uniforms", GLFX_PARAM_TEXT, "Values, such as k=0.5,shade=<1,0,0>,paper=paper.png" },
          { "watch", GLFX_PARAM_SWITCH, "Reload shaders and their images when the files change" },
          { NULL },
      },
  .flags = (GlfxEffectFlags) GLFX_EFFECT_OPEN_TRACKS,
  .state_size = sizeof (GlfxShaderState),
  .load = load,
  .update = update,
  .render = render,
  .unload = unload,
};
