vec4 effect (vec2 p, vec4 a, vec4 b)
{
  return max (a, b);
}
