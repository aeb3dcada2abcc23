// The colour times how surely it is the subject's, or the background's, with that weight as the alpha.

vec4 effect (vec2 p, vec4 colour, vec4 weight)
{
  return vec4 (colour.rgb, 1.0) * weight.a;
}
