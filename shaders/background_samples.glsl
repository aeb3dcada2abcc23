// The colour times its weight, with the weight as the alpha. Blurred, rgb / a is a weighted mean.

vec4 effect (vec2 p, vec4 colour, vec4 weight)
{
  return vec4 (colour.rgb, 1.0) * weight.a;
}
