// Mixes two blurs to stand for one of a radius between theirs. box.x is the fraction of the coarse
// one. It travels as `box` because that uniform can differ between the boxes of one draw.
uniform vec4 box;

vec4 effect (vec2 p, vec4 fine, vec4 coarse)
{
  return mix (fine, coarse, box.x);
}
