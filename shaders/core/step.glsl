uniform float edge;

vec4 effect (vec2 p, vec4 value)
{
  return vec4 (step (edge, value.a));
}
