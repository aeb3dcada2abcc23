// Blurs along one axis by the binomial kernel 1, 4, 6, 4, 1, whose taps are `stride` apart. One
// interpolated read stands for each outer pair.

uniform vec2 stride;

vec4 samples (vec2 p);

vec4 effect (vec2 p)
{
  return 0.375 * samples (p) + 0.3125 * (samples (p - 1.2 * stride) + samples (p + 1.2 * stride));
}
