#include "shader/run/targets.h"

#include <math.h>

#include "glsl/expression.h"

/* A target may have this many pixels, or as many as the frame. */
#define MAX_PIXELS (4096 * 4096)
/* All targets together may take this many MiB, or as much as this many frames of floats if that is
 * more. Shadertoy's four buffers, at three copies each, and its image come to 13 frames. */
#define MAX_MIB 1024
#define MAX_FLOAT_FRAMES 16

typedef struct {
  const GlfxRecipe *recipe;
  const GlfxEffect *effect;
  const GArray *settings;
  GlfxRect frame;
} Sizing;

static const GlfxSetting *
find_setting (const GArray *settings, const gchar *name)
{
  for (guint i = 0; i < settings->len; i++) {
    if (g_str_equal (g_array_index (settings, GlfxSetting, i).name, name))
      return &g_array_index (settings, GlfxSetting, i);
  }
  return NULL;
}

/* Gives the value of a name in a size's expression. It looks in the settings and not in the
 * bindings, because an input that only sizes a target is no uniform of the program. */
static gdouble
look_up_size (GlfxExpression *expression, const GlfxToken *token)
{
  const Sizing *sizing = expression->data;
  const GlfxAnimation *animation = sizing->effect->animation;
  g_autofree gchar *name = g_strndup (token->text, token->length);
  const gint track = glfx_animation_find (animation, name);
  const GlfxSetting *setting = find_setting (sizing->settings, name);

  if (g_str_equal (name, "WIDTH") || g_str_equal (name, "HEIGHT"))
    return sizing->frame.max[*name == 'H'];
  if (track >= 0)
    return glfx_animation_get_value (animation, track, sizing->effect->frame->time);
  setting = setting ? setting : find_setting (sizing->recipe->defaults, name);

  g_autoptr (GArray) numbers = setting ? glfx_setting_get_numbers (setting, 0, NULL) : NULL;
  return numbers && numbers->len == 1 ? g_array_index (numbers, gdouble, 0) : NAN;
}

/* NaN if @text cannot be worked out. Without a @text, it is the frame's size along @axis. */
static gdouble
evaluate_size (Sizing *sizing, const gchar *text, GlfxAxis axis)
{
  if (!text)
    return sizing->frame.max[axis];

  g_autoptr (GArray) tokens = glfx_tokenize (text);
  const GlfxToken *first = &g_array_index (tokens, GlfxToken, 0);
  const gdouble size = glfx_expression_evaluate (
      (GlfxExpression){ first, first + tokens->len, FALSE, look_up_size, sizing });

  return size < 1 ? 1 : floor (size);
}

static gdouble
count_mib (GlfxRect size, gboolean is_float)
{
  return size.max[GLFX_X] * size.max[GLFX_Y] * (is_float ? sizeof (gfloat[4]) : 4) / (1 << 20);
}

gboolean
glfx_targets_measure (const GlfxRecipe *recipe, const GlfxEffect *effect, const GArray *settings,
    GlfxRect frame, GlfxRect sizes[GLFX_MAX_PASSES], GError **error)
{
  Sizing sizing = { recipe, effect, settings, frame };
  const gchar *name = NULL;
  const gdouble limit = MAX (MAX_MIB, MAX_FLOAT_FRAMES * count_mib (frame, TRUE));
  gdouble total = 0;

  for (guint i = 0; i < recipe->n_passes; i++) {
    const GlfxRecipePass *pass = &recipe->passes[i];
    const gdouble width = evaluate_size (&sizing, pass->target ? pass->width : NULL, GLFX_X);
    const gdouble height = evaluate_size (&sizing, pass->target ? pass->height : NULL, GLFX_Y);

    name = pass->sources[GLFX_SOURCE_FRAGMENT] ? pass->sources[GLFX_SOURCE_FRAGMENT]->name : NULL;
    if (!(width * height <= MAX (MAX_PIXELS, frame.max[GLFX_X] * frame.max[GLFX_Y])))
      return glfx_shader_fail (error, "%s: the size of the target %s %s", name, pass->target,
          isnan (width + height) ? "is not an expression that can be worked out"
                                 : "is beyond the limit of 4096x4096 pixels");
    sizes[i] = (GlfxRect){ .max = { width, height } };
    /* The history holds two more copies of a persistent target. */
    total += count_mib (sizes[i], pass->is_float || !pass->target) * (pass->is_persistent ? 3 : 1);
  }
  return total <= limit ||
      glfx_shader_fail (error,
          "%s: its passes need %.0f MiB, which is beyond the limit of %.0f MiB", name, total,
          limit);
}
