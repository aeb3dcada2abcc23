// Where no pixel nearby has any weight, all then count alike, and the plain blur stands in.
vec4 effect (vec2 p, vec4 weight)
{
  return vec4 (weight.a + 0.0001);
}
