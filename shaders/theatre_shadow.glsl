// The shadow buffer: white where clear.

uniform vec2 centre;
uniform float shadow_strength, vignette;
uniform vec4 shadow_colour;

vec4 effect (vec2 p, vec4 silhouette)
{
  vec3 shade = 1.0 + (shadow_colour.rgb - shadow_colour.a) * (shadow_strength * silhouette.a);

  return vec4 (shade * (1.0 - vignette * corner_shade (p, centre, 0.7)), 1.0);
}
