// The mean along one axis of the pixels whose centres lie in p's block.

const int AXIS = 0;
const int MAX_PIXELS = 4;
uniform float size;

vec4 source (vec2 p);

// A centre on a block's border belongs to the later block, whatever the rounding.
float first_pixel (float block)
{
  return min (ceil (block * size - 0.502), frame_size[AXIS]);
}

vec4 effect (vec2 p)
{
  float block = floor (p[AXIS] / size);
  float first = first_pixel (block), count = max (first_pixel (block + 1.0) - first, 1.0);
  vec4 sum = vec4 (0.0);

  for (int i = 0; i < MAX_PIXELS; i++) {
    if (float (i) >= count)
      break;
    p[AXIS] = first + float (i) + 0.5;
    sum += source (p);
  }
  return sum / count;
}
