// 1 at each pixel that shares a chroma sample with a fully covered one.
const int COLUMNS = 2;
const int ROWS = 2;

vec4 coverage (vec2 p);

vec4 effect (vec2 p)
{
  vec2 size = vec2 (COLUMNS, ROWS);
  vec2 first = floor (p / size) * size + 0.5;
  float most = 0.0;

  for (int y = 0; y < ROWS; y++) {
    for (int x = 0; x < COLUMNS; x++)
      most = max (most, coverage (min (first + vec2 (x, y), frame_size - 0.5)).a);
  }
  return vec4 (step (1.0, most));
}
