// Transfer functions, mirrored below 0 and extended above 1. transfer.c describes the values.

const int CURVE = 0;
const int TO_LINEAR = 1;
uniform vec4 shape; // gamma, offset, slope, knee

// SMPTE ST 2084, and reference white at 203 nits as in ITU-R BT.2408.
const float M1 = 0.1593017578, M2 = 78.84375, C1 = 0.8359375, C2 = 18.8515625, C3 = 18.6875;
const float PQ_WHITE = 0.0203;
// The curve has a pole at about 2.
const float PQ_LIMIT = 1.25;

// ARIB STD-B67, and reference white at 75%.
const float A = 0.17883277, B = 0.28466892, C = 0.55991073;
const float HLG_WHITE = 0.26496256;

vec3 power (vec3 x, float exponent)
{
  return pow (max (x, 1e-12), vec3 (exponent));
}

vec3 choose (vec3 x, float knee, vec3 below, vec3 above)
{
  return mix (below, above, step (knee, x));
}

vec3 decode (vec3 v)
{
  if (CURVE == 0)
    return choose (v, shape.w, v / shape.z, power ((v + shape.y) / (1.0 + shape.y), shape.x));
  if (CURVE == 1) {
    v = power (min (v, PQ_LIMIT), 1.0 / M2);
    return power ((v - C1) / (C2 - C3 * v), 1.0 / M1) / PQ_WHITE;
  }
  if (CURVE == 2)
    return choose (v, 0.5, v * v / 3.0, (exp ((min (v, 2.0) - C) / A) + B) / 12.0) / HLG_WHITE;
  return pow (vec3 (10.0), (v - 1.0) * shape.x);
}

vec3 encode (vec3 l)
{
  if (CURVE == 0) {
    return choose (l, shape.w / shape.z, l * shape.z,
        (1.0 + shape.y) * power (l, 1.0 / shape.x) - shape.y);
  }
  if (CURVE == 1) {
    l = power (l * PQ_WHITE, M1);
    return power ((C1 + C2 * l) / (1.0 + C3 * l), M2);
  }
  if (CURVE == 2) {
    l *= HLG_WHITE;
    return choose (l, 1.0 / 12.0, sqrt (3.0 * l), A * log (max (12.0 * l - B, 1e-12)) + C);
  }
  return max (1.0 + log (max (l, 1e-12)) / (log (10.0) * shape.x), 0.0);
}

vec4 effect (vec2 p, vec4 colour)
{
  vec3 size = abs (colour.rgb);
  vec3 side = step (0.0, colour.rgb) * 2.0 - 1.0;

  return vec4 (side * (TO_LINEAR == 1 ? decode (size) : encode (size)), colour.a);
}
