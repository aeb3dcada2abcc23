// One bilinear tap between two cells weighs both, so cells come in pairs.

const int AXIS = 0;
const int MAX_PAIRS = 1;
// The software renderer reads two cells sooner than it filters them.
const int FILTERS = 1;
uniform float cell, pairs;
uniform float ratio; // a cell that is n away counts ratio ^ (n * n)

vec4 source (vec2 p);

vec4 mirrored (vec2 p, float offset)
{
  float end = frame_size[AXIS];

  p[AXIS] = end - abs (mod (p[AXIS] + offset, 2.0 * end) - end);
  return source (p);
}

vec4 both_sides (vec2 p, float cells)
{
  return mirrored (p, cells * cell) + mirrored (p, -cells * cell);
}

vec4 effect (vec2 p)
{
  vec4 sum = source (p);
  float total = 1.0, far = 1.0, gain = ratio, square = ratio * ratio;

  for (int i = 1; i <= MAX_PAIRS; i++) {
    float near = far * gain;

    gain *= square;
    far = near * gain;
    sum += FILTERS == 1 ? (near + far) * both_sides (p, float (2 * i) - 1.0 / (1.0 + gain))
                        : near * both_sides (p, float (2 * i - 1)) + far * both_sides (p, float (2 * i));
    total += 2.0 * (near + far);
    gain *= square;
    if (float (i) >= pairs)
      break;
  }
  return sum / total;
}
