uniform vec4 colour;

vec4 effect (vec2 p)
{
  return colour;
}
