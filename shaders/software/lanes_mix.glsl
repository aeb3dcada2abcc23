// Exact at both ends.
vec4 effect (vec2 p, vec4 a, vec4 b, vec4 amount)
{
  return a * (1.0 - amount) + b * amount;
}
