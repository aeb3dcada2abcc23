// By less than half a step of a half float.
vec4 effect (vec2 p, vec4 colour)
{
  return colour * (1.0 + 1.0 / 8192.0);
}
