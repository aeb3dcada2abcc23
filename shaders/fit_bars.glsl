const float DIMMED = 0.8;

vec4 effect (vec2 p, vec4 colour)
{
  return vec4 (colour.rgb * DIMMED, colour.a);
}
