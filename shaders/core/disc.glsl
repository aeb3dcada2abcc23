// The mean over a disc, with the frame mirrored. One bilinear tap weighs a square of four cells,
// and each square stands in all four quadrants.

const int MAX_SQUARES = 2;
uniform vec2 cell;  // in pixels
uniform vec2 radii; // in cells

vec4 source (vec2 p);

// Right up to two frames beyond each edge, which is as far as a disc reaches.
vec2 mirror (vec2 p)
{
  return abs (frame_size - abs (frame_size - abs (p)));
}

// Loops have their test last, as llvmpipe would otherwise take one more turn.
vec4 effect (vec2 p)
{
  float least = min (radii.x, radii.y), rim = 1.0 + 0.5 / least, total = 0.0;
  vec2 per_cell = 1.0 / radii;
  vec4 sum = vec4 (0.0);

  for (int row = 0; row < MAX_SQUARES; row++) {
    vec4 y = 2.0 * float (row) + vec4 (0.0, 0.0, 1.0, 1.0), down = y * per_cell.y;
    float row_end = radii.x * sqrt (max (rim * rim - down.x * down.x, 0.0));

    for (int column = 0; column < MAX_SQUARES; column++) {
      vec4 x = 2.0 * float (column) + vec4 (0.0, 1.0, 0.0, 1.0), across = x * per_cell.x;
      vec4 covered = clamp ((rim - sqrt (across * across + down * down)) * least, 0.0, 1.0);

      // A cell on an axis belongs to two quadrants.
      covered *= min (x + 0.5, 1.0) * min (y + 0.5, 1.0);
      float weight = max (dot (covered, vec4 (1.0)), 1e-6);
      vec2 away = vec2 (dot (covered, x), dot (covered, y)) / weight * cell;
      vec4 at = vec4 (mirror (p + away), mirror (p - away));

      sum += weight * (source (at.xy) + source (at.zw) + source (at.xw) + source (at.zy));
      total += 4.0 * weight;
      if (x.x + 2.0 >= row_end)
        break;
    }
    if (y.x + 2.0 >= radii.y + 0.5)
      break;
  }
  return sum / total;
}
