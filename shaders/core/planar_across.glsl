// Blurs a plane along its rows, four samples to a texel. What the four samples of one texel add to
// those of another is a matrix, so a tap serves sixteen products.

uniform float cell, reach; // a texel's width in pixels, and the texels that count on each side
uniform float stride, count; // a row has `count` samples of each of `stride` components
uniform mat4 gains[7]; // from the leftmost texel on

vec4 plane (vec2 p);

float mirrored_sample (float index, float y)
{
  float place = floor ((index + 0.5) / stride), component = index - place * stride;

  place = count - abs (mod (place + 0.5, 2.0 * count) - count) - 0.5;
  index = floor (place + 0.5) * stride + component;

  float column = floor (index / 4.0);
  return dot (plane (vec2 ((column + 0.5) * cell, y)),
      vec4 (equal (vec4 (0.0, 1.0, 2.0, 3.0), vec4 (index - 4.0 * column))));
}

vec4 texel (float column, float y)
{
  float first = 4.0 * column;

  if (first >= 0.0 && first + 4.0 <= count * stride)
    return plane (vec2 ((column + 0.5) * cell, y));
  return vec4 (mirrored_sample (first, y), mirrored_sample (first + 1.0, y),
      mirrored_sample (first + 2.0, y), mirrored_sample (first + 3.0, y));
}

vec4 effect (vec2 p)
{
  float leftmost = floor (p.x / cell) - reach;
  vec4 sum = vec4 (0.0);

  for (int i = 0; i < 7; i++) {
    if (float (i) > 2.0 * reach)
      break;
    sum += gains[i] * texel (leftmost + float (i), p.y);
  }
  return sum;
}
