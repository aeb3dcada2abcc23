// Only its first number is used: how far the wanted radius lies from the fine blur's to the coarse.
uniform vec4 box;

vec4 effect (vec2 p, vec4 fine, vec4 coarse)
{
  return mix (fine, coarse, box.x);
}
