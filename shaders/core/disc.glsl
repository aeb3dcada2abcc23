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

vec4 effect (vec2 p)
{
  float least = min (radii.x, radii.y), total = 0.0;
  vec4 sum = vec4 (0.0);

  for (int row = 0; row < MAX_SQUARES; row++) {
    if (2.0 * float (row) >= radii.y + 0.5)
      break;
    for (int column = 0; column < MAX_SQUARES; column++) {
      vec2 corner = 2.0 * vec2 (column, row);
      vec4 x = corner.x + vec4 (0.0, 1.0, 0.0, 1.0), y = corner.y + vec4 (0.0, 0.0, 1.0, 1.0);
      vec4 across = x / radii.x, down = y / radii.y;
      vec4 covered = clamp ((1.0 - sqrt (across * across + down * down)) * least + 0.5, 0.0, 1.0);

      if (covered.x <= 0.0)
        break;

      // A cell on an axis belongs to two quadrants.
      covered *= min (x + 0.5, 1.0) * min (y + 0.5, 1.0);
      float weight = dot (covered, vec4 (1.0));
      vec2 away = vec2 (dot (covered, x), dot (covered, y)) / weight * cell;
      vec4 at = vec4 (mirror (p + away), mirror (p - away));

      sum += weight * (source (at.xy) + source (at.zw) + source (at.xw) + source (at.zy));
      total += 4.0 * weight;
    }
  }
  return sum / total;
}
