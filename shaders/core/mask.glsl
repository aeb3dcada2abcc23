const int BY_ALPHA = 0;

vec4 effect (vec2 p, vec4 colour)
{
  // The slight stretch makes black and white exactly 0 and 1, whatever the rounding.
  return vec4 (clamp ((BY_ALPHA == 1 ? colour.a : luma (colour.rgb)) * 1.002 - 0.001, 0.0, 1.0));
}
