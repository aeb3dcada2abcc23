// Shrinks rows by a tent. Then it shares out the samples of a cell among its four nodes, so that any
// cubic sums alike over both.

const int CELL = 16;
const int STRIDE = 1;
const int WIDTH = 1; // of a sample
uniform float spacing, reach;

const int WORDS = CELL * STRIDE / (4 * WIDTH);
const float WORD = float (CELL / WORDS);
const vec4 PLACES = (vec4 (ivec4 (0, 1, 2, 3) / STRIDE) + 0.5) * float (WIDTH);
const vec4 NODES = vec4 (-0.861136, -0.339981, 0.339981, 0.861136);

vec4 source (vec2 p);

vec4 effect (vec2 p)
{
  float cell = float (CELL), start = floor (p.x / cell) * cell, end = frame_size.y;
  float y = (floor ((p.y - reach) / spacing + 0.5) + 0.5) * spacing, total = 0.0;
  mat4 words = mat4 (0.0);

  do {
    float weight = reach - abs (y - p.y), mirrored = end - abs (end - abs (y));

    for (int i = 0; i < WORDS; i++)
      words[i] += weight * source (vec2 (start + (float (i) + 0.5) * WORD, mirrored));
    total += weight;
  } while ((y += spacing) < p.y + reach);

  vec4 moments = vec4 (0.0), mine = vec4 (1.0);

  // Two components take turns, in a word's samples and in a cell's texels.
  if (STRIDE == 2)
    mine = p.x - start < 0.5 * cell ? vec4 (1.0, 0.0, 1.0, 0.0) : vec4 (0.0, 1.0, 0.0, 1.0);
  for (int i = 0; i < WORDS; i++) {
    vec4 at = float (i) * WORD + PLACES, t = at * (2.0 / cell) - 1.0;
    vec4 inside = clamp (frame_size.x - start - at + 0.5 * float (WIDTH), 0.0, float (WIDTH));

    moments += mine * inside * words[i] * mat4 (vec4 (1.0), t, t * t, t * t * t);
  }

  // Lagrange's polynomial for the node a is (t + a) (t t - b b), scaled, with b in the other pair.
  vec4 a = NODES, bb = a.yxwz * a.yxwz;
  return (moments.w + a * moments.z - bb * (moments.y + a * moments.x)) / (2.0 * a * (a * a - bb) * total);
}
