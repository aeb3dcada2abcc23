// The greatest or least value at p and on a ring around it.

const int POINTS = 8;
const int GROWS = 1;
uniform float radius;

vec4 source (vec2 p);

vec4 effect (vec2 p)
{
  vec2 reach = radius / pixel_shape;
  float value = source (p).a;

  for (int i = 0; i < POINTS; i++) {
    float angle = 2.0 * PI * float (i) / float (POINTS);
    float other = source (p + reach * vec2 (cos (angle), sin (angle))).a;

    value = GROWS == 1 ? max (value, other) : min (value, other);
  }
  return vec4 (value);
}
