// The mean of a few points, a pixel apart, at a fixed place in the run of pixels that p lies in.

const int COLUMNS = 1;
const int ROWS = 1;
uniform float run;
uniform vec2 first; // from the start of the run, and from p's height

vec4 source (vec2 p);

vec4 effect (vec2 p)
{
  vec2 start = vec2 (floor (p.x / run) * run, p.y) + first;
  vec4 sum = vec4 (0.0);

  for (int y = 0; y < ROWS; y++) {
    for (int x = 0; x < COLUMNS; x++)
      sum += source (min (start + vec2 (x, y), frame_size - 0.5));
  }
  return sum / float (COLUMNS * ROWS);
}
