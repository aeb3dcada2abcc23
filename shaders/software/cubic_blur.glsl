// A Gaussian along the row, from the amounts at the nodes to the values there. What is d pixels
// away counts scale * 2 ^ (power * d * d).

const int CELL = 16;
uniform float power, scale, reach;
uniform vec2 ends; // of the source's cells
// Any two nodes are one of these apart.
uniform vec4 gaps;
// From cell to cell, a weight's gain changes by the bend. A gap changes it by a lean.
uniform float bend;
uniform vec4 leans;

vec4 source (vec2 p);

// What the cells within reach give to one whose centre is at x. Loops have their test last, as
// llvmpipe would otherwise take one more turn.
vec4 sum_around (float x, vec2 texel)
{
  float cell = float (CELL), at = (floor (max (x - reach, ends.x) / cell) + 0.5) * cell;
  float end = min (x + reach, ends.y) + 0.5 * cell, away = x - at;
  // The weights for the same node, and for those that lie a gap before and after it.
  float same = exp2 (power * away * away), gain = exp2 (power * cell * (cell - 2.0 * away));
  vec4 before = exp2 (power * (away + gaps) * (away + gaps));
  vec4 after = exp2 (power * (away - gaps) * (away - gaps));
  vec4 sum = vec4 (0.0), counters = 1.0 / leans;

  do {
    sum += mat4 (same, before.xyz, after.x, same, before.wy, after.yw, same, before.x, after.zyx, same) *
        source (texel + vec2 (at, 0.0));
    same *= gain;
    before *= gain * counters;
    after *= gain * leans;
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
  return scale * sum;
}
