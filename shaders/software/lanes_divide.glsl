vec4 effect (vec2 p, vec4 sum, vec4 divisor)
{
  return sum / max (divisor, LEAST_ALPHA);
}
