// The mean along one axis of the pixels whose centres lie in p's block.

const int AXIS = 0;
const int MAX_GROUPS = 1;
uniform float size;
uniform float cell; // of the source

vec4 source (vec2 p);

// A centre on a block's border belongs to the later block, whatever the rounding.
float first_pixel (float block)
{
  return min (ceil (block * size - 0.502), frame_size[AXIS]);
}

vec4 effect (vec2 p)
{
  float block = floor (p[AXIS] / size);
  float first = first_pixel (block), end = max (first_pixel (block + 1.0), first + 1.0);
  float at = floor (first / cell) * cell;
  vec4 sum = vec4 (0.0);

  for (int group = 0; group < MAX_GROUPS; group++) {
    for (int i = 0; i < 4; i++) {
      p[AXIS] = min (at, end - 1.0) + 0.5;
      sum += max (min (at + cell, end) - max (at, first), 0.0) * source (p);
      at += cell;
    }
    if (at >= end)
      break;
  }
  return sum / (end - first);
}
