// A tent filter along one axis. It is flat between the frame's edge and the first cell's centre,
// which is the same as mirroring the picture there.

const int AXIS = 0;
// Mesa runs a loop at half the speed, so taps come in unrolled groups.
const int MAX_GROUPS = 1;
const int TAPS = 4;
// The channels of a texel are samples that lie side by side. Their mean goes to red.
const int PACKED = 0;
uniform float spacing; // of the source's texels
uniform float reach;   // of the tent, which is also the spacing of the results
uniform float groups, sample_size;
uniform vec4 sample_offsets;

vec4 source (vec2 p);

vec4 effect (vec2 p)
{
  float centre = p[AXIS], end = frame_size[AXIS];
  float first = max (floor ((centre - reach) / spacing + (PACKED == 1 ? 0.0 : 0.5)), 0.0) + 0.5;
  vec4 sum = vec4 (0.0), total = vec4 (1e-20);

  for (int group = 0; group < MAX_GROUPS; group++) {
    for (int i = 0; i < TAPS; i++) {
      p[AXIS] = (first + float (group * TAPS + i)) * spacing;

      vec4 at = p[AXIS] + (PACKED == 1 ? sample_offsets : vec4 (0.0));
      vec4 weight = max (reach - abs (clamp (at, 0.5 * reach, end - 0.5 * reach) - centre), 0.0);

      weight *= clamp ((end - at) / sample_size + 0.5, 0.0, 1.0);
      sum += weight * source (p);
      total += weight;
    }
    if (float (group + 1) >= groups)
      break;
  }
  return PACKED == 1 ? vec4 (dot (sum, vec4 (1.0)) / dot (total, vec4 (1.0)), 0.0, 0.0, 0.0)
                     : sum / total;
}
