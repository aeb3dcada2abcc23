// The least alpha among 4 by 4 samples of a cell. A cell beyond the frame repeats the one within.

uniform vec2 cell;

vec4 source (vec2 p);

vec4 effect (vec2 p)
{
  vec2 corner = clamp (p - 0.5 * cell, vec2 (0.0), frame_size - cell);
  float least = 1.0;

  for (int y = 0; y < 4; y++) {
    for (int x = 0; x < 4; x++)
      least = min (least, source (floor (corner + cell * (vec2 (x, y) + 0.5) / 4.0) + 0.5).a);
  }
  return vec4 (least);
}
