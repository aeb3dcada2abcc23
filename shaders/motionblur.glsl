// glfxmotionblur when `quality` is set: the mean of that many samples along the streak.

const int MAX_SAMPLES = 8;
uniform vec2 travel;
uniform bool centred;
uniform float quality;
uniform bool dither;

vec4 source (vec2 p);

vec4 effect (vec2 p)
{
  vec2 start = centred ? p - 0.5 * travel : p;
  float first = dither ? grain (p) : centred ? 0.5 : 0.0;
  vec4 sum = vec4 (0.0);

  for (int k = 0; k < MAX_SAMPLES; k++) {
    if (float (k) >= quality)
      break;
    sum += source (start + travel * (first + float (k)) / quality);
  }
  return sum / quality;
}
