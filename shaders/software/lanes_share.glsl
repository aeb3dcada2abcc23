// From an amount for each pixel to its mean over each sample of a plane of half the width.

const int ROWS = 2;
const int STRIDE = 1;

vec4 pixels (vec2 p);

vec2 pairs (vec2 p)
{
  vec2 down = vec2 (0.0, 0.5);
  vec4 mean = ROWS == 2 ? 0.5 * (pixels (p - down) + pixels (p + down)) : pixels (p);

  return 0.5 * (mean.xz + mean.yw);
}

vec4 effect (vec2 p)
{
  vec2 aside = vec2 (2.0, 0.0);

  return STRIDE == 2 ? pairs (p).xxyy : vec4 (pairs (p - aside), pairs (p + aside));
}
