vec4 effect (vec2 p, vec4 colour, vec4 divisor)
{
  return colour / max (divisor.a, LEAST_ALPHA);
}
