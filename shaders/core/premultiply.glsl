vec4 effect (vec2 p, vec4 colour)
{
  return weighted (colour);
}
