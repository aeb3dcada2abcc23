uniform vec2 range;

vec4 effect (vec2 p, vec4 colour)
{
  return vec4 (step (range.x, colour.a) * step (colour.a, range.y));
}
