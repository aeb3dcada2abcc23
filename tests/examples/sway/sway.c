/* A plugin with one effect, glfxsway, which sways the rows and then the columns. Build it with
 *
 *   cc -shared -fPIC sway.c -o libgstsway.so $(pkg-config --cflags --libs gstreamer-glfx-1.0) */

#include <gst/glfx/glfx.h>

static const GlfxParam params[] = {
  { "distance", GLFX_PARAM_NUMBER, "How far pixels move", 6, 0, 100 },
  { "speed", GLFX_PARAM_NUMBER, "Waves that pass in a second", 0.5, 0, 10 },
  { NULL },
};

static const gchar shader[] = "uniform float distance, phase;\n"
                              "uniform vec2 along;\n"
                              "vec4 source (vec2 p);\n"
                              "vec4 effect (vec2 p) {\n"
                              "  float wave = dot (p, along.yx) / 64.0 + phase;\n"
                              "  return source (p + along * distance * sin (2.0 * PI * wave));\n"
                              "}\n";

static gboolean
update (GlfxEffect *effect, gdouble time, gdouble delta, GError **error)
{
  gdouble *phase = glfx_effect_get_state (effect);
  const gdouble waves = time * glfx_effect_get_number (effect, "speed");

  /* Only the fraction goes to the shader, whose floats would be coarse after some hours. */
  *phase = waves - (gdouble) (gint64) waves;
  return TRUE;
}

static GlfxPicture *
sway (GlfxEffect *effect, GlfxPicture *input, gfloat x, gfloat y)
{
  const gdouble *phase = glfx_effect_get_state (effect);
  GlfxPicture *pass = glfx_effect_shade (effect, shader, input);

  glfx_picture_set_uniform (pass, "along", GLFX_FLOATS (x, y));
  glfx_picture_set_uniform (pass, "phase", GLFX_FLOATS (*phase));
  return pass;
}

static GlfxPicture *
render (GlfxEffect *effect, GlfxPicture *input)
{
  return sway (effect, sway (effect, input, 1, 0), 0, 1);
}

static const GlfxEffectInfo info = {
  .name = "sway",
  .description = "Sways the picture, as if seen through water",
  .params = params,
  .flags = GLFX_EFFECT_KEEPS_OPAQUE,
  .state_size = sizeof (gdouble),
  .update = update,
  .render = render,
};

static gboolean
plugin_init (GstPlugin *plugin)
{
  g_autoptr (GError) error = NULL;

  if (!glfx_effect_register (plugin, &info, &error))
    g_warning ("%s", error->message);
  return !error;
}

#define PACKAGE "sway"
GST_PLUGIN_DEFINE (GST_VERSION_MAJOR, GST_VERSION_MINOR, sway, "An example of a glfx effect",
    plugin_init, "1.0", "LGPL", PACKAGE, PACKAGE)
