uniform float gain;

vec4 effect (vec2 p, vec4 light)
{
  return vec4 (light.rgb * gain, light.a);
}
