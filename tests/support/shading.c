#include "shading.h"

#include <gst/check/gstcheck.h>

#include "scenes.h"

Rig *
shading_rig (const Shading *shading)
{
  Rig *rig = rig_new ("glfxshader");

  g_object_set (rig->subject, "modifier", shading->modifier, "modifier-location",
      shading->modifier_location, "vertex-modifier", shading->vertex_modifier,
      "vertex-modifier-location", shading->vertex_modifier_location, "fragment", shading->fragment,
      "fragment-location", shading->fragment_location, "vertex", shading->vertex, "vertex-location",
      shading->vertex_location, "uniforms", shading->uniforms, "animate", shading->animate, NULL);
  return rig;
}

Picture *
shading_render (const Shading *shading, const Picture *input)
{
  g_autoptr (Rig) rig = shading_rig (shading);
  Picture *output = rig_render (rig, input);
  g_autofree gchar *warning = rig_warning (rig);

  fail_if (warning, "%s", warning);
  return output;
}

gchar *
shading_error (const Shading *shading)
{
  g_autoptr (Rig) rig = shading_rig (shading);
  g_autoptr (Picture) input = scene_ramps (8, 8);

  return rig_error (rig, input);
}

Picture *
picture_scaled (const Picture *picture, Pixel gains)
{
  Picture *scaled = picture_copy (picture);

  FOR_EACH_PIXEL (scaled, x, y)
    *picture_at (scaled, x, y) = pixel_round (*picture_at (picture, x, y) * gains);
  return scaled;
}
