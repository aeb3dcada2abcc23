const int INPUTS = 1;
uniform mat4 gains[4];
uniform vec4 offsets;

vec4 effect (vec2 p, vec4 a, vec4 b, vec4 c, vec4 d)
{
  vec4 sum = offsets + gains[0] * a;

  if (INPUTS > 1)
    sum += gains[1] * b;
  if (INPUTS > 2)
    sum += gains[2] * c;
  if (INPUTS > 3)
    sum += gains[3] * d;
  return sum;
}
