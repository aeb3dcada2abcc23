uniform float intensity;

// The glow's alpha is its brightness, so that it also shows over transparency.
vec4 effect (vec2 p, vec4 light, vec4 glow)
{
  glow *= intensity;
  return vec4 (light.rgb + glow.rgb, mix (light.a, 1.0, min (glow.a, 1.0)));
}
