#include "shader/run/inputs.h"

#include <math.h>

/* All the values follow from the stream and the mouse, and none from the clock, so a frame is the
 * same after a seek. */
void
glfx_inputs_offer (GlfxBindings *bindings, const GlfxEffect *effect, const GlfxPassInputs *pass)
{
  const GlfxFrameContext *frame = effect->frame;
  const GstVideoInfo *info = frame->info;
  const gdouble time = frame->time, width = effect->stage.frame.max[GLFX_X],
                height = effect->stage.frame.max[GLFX_Y];
  const gdouble rate = info->fps_n > 0 ? (gdouble) info->fps_n / info->fps_d : 30;
  const gdouble delta = pass->delta > 0 ? pass->delta : 1 / rate;
  /* A shader sets up its persistent targets in frame 0, so the number is 0 whenever they are clear.
   * Shadertoy's shaders often take the next few frames for that too, so iFrame counts on from
   * there. */
  const gdouble number = pass->age == 0 ? 0 : round (time * rate);
  const gdouble x = frame->has_pointer ? effect->pointer[GLFX_X] : 0.5;
  const gdouble y = frame->has_pointer ? effect->pointer[GLFX_Y] : 0.5;
  const gdouble seen = frame->has_pointer ? 1 : 0;

  glfx_bindings_offer (bindings, "time", GLFX_FLOATS (time));
  glfx_bindings_offer (bindings, "width", GLFX_FLOATS (width));
  glfx_bindings_offer (bindings, "height", GLFX_FLOATS (height));
  glfx_bindings_offer (bindings, "pointer", GLFX_FLOATS (x, y));

  glfx_bindings_offer (
      bindings, "iResolution", GLFX_FLOATS (width, height, effect->stage.pixel_aspect));
  glfx_bindings_offer (bindings, "iTime", GLFX_FLOATS (time));
  glfx_bindings_offer (bindings, "iTimeDelta", GLFX_FLOATS (delta));
  glfx_bindings_offer (bindings, "iFrame", GLFX_FLOATS (pass->age >= 0 ? pass->age : number));
  glfx_bindings_offer (bindings, "iFrameRate", GLFX_FLOATS (rate));
  glfx_bindings_offer (bindings, "iChannelTime", GLFX_FLOATS (time, time, time, time));
  glfx_bindings_offer (
      bindings, "iMouse", GLFX_FLOATS (seen * x * width, seen * (1 - y) * height, 0, 0));
  glfx_bindings_offer (bindings, "iDate", GLFX_FLOATS (1970, 0, 1, time));
  glfx_bindings_offer (bindings, "iSampleRate", GLFX_FLOATS (44100));
  glfx_bindings_offer (bindings, "iGlobalTime", GLFX_FLOATS (time));

  glfx_bindings_offer (bindings, "TIME", GLFX_FLOATS (time));
  glfx_bindings_offer (bindings, "TIMEDELTA", GLFX_FLOATS (pass->delta));
  glfx_bindings_offer (bindings, "DATE", GLFX_FLOATS (1970, 1, 1, time));
  glfx_bindings_offer (bindings, "FRAMEINDEX", GLFX_FLOATS (number));
  glfx_bindings_offer (bindings, "PASSINDEX", GLFX_FLOATS (pass->pass));
  glfx_bindings_offer (
      bindings, "RENDERSIZE", GLFX_FLOATS (pass->size.max[GLFX_X], pass->size.max[GLFX_Y]));
  /* Only a transition gets `ratio`. Other shaders may mean something else by that name. */
  if (g_hash_table_contains (bindings->program->declared, "_to_imgSize"))
    glfx_bindings_offer (bindings, "ratio", GLFX_FLOATS (width / height));
}

void
glfx_inputs_offer_image (GlfxBindings *bindings, const gchar *sampler, const GlfxTexture *texture)
{
  g_autofree gchar *size = g_strdup_printf ("_%s_imgSize", sampler),
                   *rect = g_strdup_printf ("_%s_imgRect", sampler);
  GlfxBinding *sizes = g_hash_table_lookup (bindings->by_name, "iChannelResolution");
  const guint channel = g_str_has_prefix (sampler, "iChannel")
      ? (guint) g_ascii_digit_value (sampler[strlen ("iChannel")])
      : G_MAXUINT;

  glfx_bindings_offer (bindings, size, GLFX_FLOATS (texture->width, texture->height));
  glfx_bindings_offer (bindings, rect, GLFX_FLOATS (0, 0, texture->width, texture->height));
  if (sizes && channel < MAX (sizes->slot->length, 1) && !sizes[channel].is_given)
    memcpy (sizes[channel].numbers, (const gdouble[]){ texture->width, texture->height, 1 },
        3 * sizeof (gdouble));
}
