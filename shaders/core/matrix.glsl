uniform mat4 from_a, from_b, from_c, from_d;
uniform vec4 offsets;

vec4 effect (vec2 p, vec4 a, vec4 b, vec4 c, vec4 d)
{
  return offsets + from_a * a + from_b * b + from_c * c + from_d * d;
}
