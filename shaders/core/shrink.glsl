// A tent filter along one axis. It is flat between the frame's edge and the first cell's centre,
// which is the same as mirroring the picture there.

const int AXIS = 0;
const int TAPS = 4;
uniform float spacing; // of the source's texels
uniform float reach;   // of the tent, which is also the spacing of the results

vec4 source (vec2 p);

vec4 effect (vec2 p)
{
  float centre = p[AXIS], end = frame_size[AXIS];
  float first = (max (floor ((centre - reach) / spacing + 0.5), 0.0) + 0.5) * spacing;
  vec4 sum = vec4 (0.0);
  float total = 0.0;

  for (int i = 0; i < TAPS; i++) {
    float at = first + float (i) * spacing;
    float weight = max (reach - abs (clamp (at, 0.5 * reach, end - 0.5 * reach) - centre), 0.0);

    weight *= clamp ((end - at) / spacing + 0.5, 0.0, 1.0);
    p[AXIS] = at;
    sum += weight * source (p);
    total += weight;
  }
  return sum / total;
}
