// glfxblur when `quality` or `directions` is set: the mean of samples along rays from the pixel.

const int MAX_SAMPLES = 8;
uniform float radius;
uniform vec2 counts; // samples in each direction, and directions
uniform bool dither;

vec4 source (vec2 p);

vec4 effect (vec2 p)
{
  float first = dither ? 0.5 + grain (p) : 1.0;
  vec4 sum = source (p);

  for (int j = 0; j < 32; j++) {
    if (float (j) >= counts.y)
      break;

    float angle = 2.0 * PI * float (j) / counts.y;
    vec2 spacing = vec2 (cos (angle), sin (angle)) / pixel_shape * radius / counts.x;

    for (int k = 0; k < MAX_SAMPLES; k++) {
      if (float (k) >= counts.x)
        break;
      sum += source (p + spacing * (first + float (k)));
    }
  }
  return sum / (1.0 + counts.x * counts.y);
}
