// Dims the blurred copy in the bars, so that the picture stands out.

const float DIMMED = 0.8;

vec4 effect (vec2 p, vec4 colour)
{
  return vec4 (colour.rgb * DIMMED, colour.a);
}
