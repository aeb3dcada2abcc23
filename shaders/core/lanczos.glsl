// A Lanczos filter of three lobes along one axis.

const int AXIS = 0;
const int MAX_GROUPS = 1;
uniform float lobe; // in pixels

vec4 source (vec2 p);

// A series, as some GPUs' sin() is coarse near 0. The narrow sinc follows from the wide one.
float lanczos (float t)
{
  float u = min (t * t / 9.0, 1.0);
  float wide = (1.0 - u) *
      (1.0 + u * (-0.644934 + u * (0.166808 + u * (-0.023944 + u * (0.002204 - u * 0.000142)))));

  wide *= wide;
  return wide * (1.0 - 4.0 / 3.0 * PI * PI * u * wide);
}

vec4 read (vec2 p, float at)
{
  p[AXIS] = clamp (at, 0.5, frame_size[AXIS] - 0.5);
  return source (p);
}

vec4 effect (vec2 p)
{
  float border = floor (p[AXIS] + 0.5), past = p[AXIS] - border, per_pixel = 1.0 / lobe, total = 0.0;
  vec4 sum = vec4 (0.0);

  for (int group = 0; group < MAX_GROUPS; group++) {
    for (int i = 0; i < 3; i++) {
      float away = float (3 * group + i) + 0.5;
      vec2 weights = vec2 (lanczos ((away - past) * per_pixel), lanczos ((away + past) * per_pixel));

      sum += weights.x * read (p, border + away) + weights.y * read (p, border - away);
      total += weights.x + weights.y;
    }
    if (float (group + 1) >= lobe)
      break;
  }
  return sum / total;
}
