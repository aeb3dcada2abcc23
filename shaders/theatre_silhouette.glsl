// The subject's mean alpha in a cell that is CELL pixels each way.

const int CELL = 1;

vec4 subject (vec2 p);

vec4 effect (vec2 p)
{
  float sum = 0.0;

  for (int y = 0; y < CELL; y++)
    for (int x = 0; x < CELL; x++)
      sum += subject (p + vec2 (x, y) - 0.5 * float (CELL - 1)).a;
  return vec4 (sum / float (CELL * CELL));
}
