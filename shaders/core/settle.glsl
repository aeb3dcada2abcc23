// A filter that rings takes alpha beyond 0 and 1.
vec4 effect (vec2 p, vec4 colour)
{
  return colour.a > 0.0 ? colour / max (colour.a, 1.0) : vec4 (0.0);
}
