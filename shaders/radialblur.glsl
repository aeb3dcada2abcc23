// glfxradialblur when `quality` is set: the mean of that many samples on the way to the centre.

const int MAX_SAMPLES = 8;
uniform vec2 centre;
uniform float strength;
uniform float quality;
uniform bool dither;

vec4 source (vec2 p);

vec4 effect (vec2 p)
{
  vec2 hub = centre * frame_size;
  float first = dither ? grain (p) : 0.0;
  vec4 sum = vec4 (0.0);

  for (int k = 0; k < MAX_SAMPLES; k++) {
    if (float (k) >= quality)
      break;
    sum += source (hub + (p - hub) * (1.0 - strength + strength * (first + float (k)) / quality));
  }
  return sum / quality;
}
