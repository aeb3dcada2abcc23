// Each tap is a fixed scaling, turn or shift away from the one before. A zoom's taps crowd where the
// scale is small, so they count by their scale.

const int MAX_TAPS = 4;
const int ZOOMS = 0;
const int TURNS = 0;
uniform float taps;
uniform vec3 first, next; // shift and scale
uniform vec4 shears;      // of both

vec4 source (vec2 p);
// The same picture, for the first tap.
vec4 start (vec2 p);

vec2 move (vec2 p, vec3 by, vec2 shear)
{
  if (TURNS == 1)
    return p * by.z + p.yx * shear + by.xy;
  return (ZOOMS == 1 ? p * by.z : p) + by.xy;
}

vec4 effect (vec2 p)
{
  p = move (p, first, shears.xy);

  vec4 sum = start (p);
  float weight = 1.0, total = 1.0;

  for (int i = 1; i < MAX_TAPS; i++) {
    p = move (p, next, shears.zw);
    if (ZOOMS == 1)
      weight *= next.z;
    sum += weight * source (p);
    total += weight;
    if (float (i + 1) >= taps)
      break;
  }
  return sum / total;
}
