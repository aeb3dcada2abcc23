const int AXIS = 0;
const int PAIRS = 1;
uniform vec2 taps[6]; // distance and weight
uniform float total;

vec4 source (vec2 p);

vec4 mirrored (vec2 p, float offset)
{
  float end = frame_size[AXIS];

  p[AXIS] = end - abs (mod (p[AXIS] + offset, 2.0 * end) - end);
  return source (p);
}

vec4 effect (vec2 p)
{
  vec4 sum = source (p);

  for (int i = 0; i < PAIRS; i++)
    sum += taps[i].y * (mirrored (p, taps[i].x) + mirrored (p, -taps[i].x));
  return sum / total;
}
