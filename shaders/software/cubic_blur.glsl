// A Gaussian along the row, from the amounts at the nodes to the values there.

const int CELL = 16;
uniform float sigma, reach;
uniform vec2 ends; // of the source's cells

const vec4 NODES = vec4 (-0.861136, -0.339981, 0.339981, 0.861136) * 0.5 * float (CELL);
// Any two nodes are one of these apart.
const vec4 GAPS = NODES.yzwz - NODES.xxxy;

vec4 source (vec2 p);

// What the cells within reach give to one whose centre is at x. Loops have their test last, as
// llvmpipe would otherwise take one more turn.
vec4 sum_around (float x, vec2 texel)
{
  float cell = float (CELL), power = -0.7213475 / (sigma * sigma);
  float at = (floor (max (x - reach, ends.x) / cell) + 0.5) * cell;
  float end = min (x + reach, ends.y) + 0.5 * cell, away = x - at;
  // The weights, for the same node and for those a gap before and after, and their gains.
  float same = exp2 (power * away * away), gain = exp2 (power * cell * (cell - 2.0 * away));
  vec4 more = exp2 (power * (away + GAPS) * (away + GAPS));
  vec4 less = exp2 (power * (away - GAPS) * (away - GAPS));
  vec4 lean = exp2 (2.0 * power * cell * GAPS), counter = 1.0 / lean, sum = vec4 (0.0);
  float bend = exp2 (2.0 * power * cell * cell);

  do {
    sum += mat4 (same, more.xyz, less.x, same, more.wy, less.yw, same, more.x, less.zyx, same) *
        source (texel + vec2 (at, 0.0));
    same *= gain;
    more *= gain * counter;
    less *= gain * lean;
    gain *= bend;
  } while ((at += cell) < end);
  return sum;
}

vec4 effect (vec2 p)
{
  float width = frame_size.x, centre = (floor (p.x / float (CELL)) + 0.5) * float (CELL);
  float copy = floor ((centre - reach) / width);
  vec4 sum = vec4 (0.0);

  // Mirroring the cell into each copy of the frame is the same as mirroring the frame.
  do {
    bool is_flipped = mod (copy, 2.0) == 1.0;
    vec4 part = sum_around (is_flipped ? (copy + 1.0) * width - centre : centre - copy * width,
        p - vec2 (centre, 0.0));

    sum += is_flipped ? part.wzyx : part;
  } while (++copy * width < centre + reach);
  return sum / (sigma * sqrt (2.0 * PI));
}
