vec4 effect (vec2 p, vec4 colour)
{
  return vec4 (colour.rgb, max (colour.a, LEAST_ALPHA));
}
