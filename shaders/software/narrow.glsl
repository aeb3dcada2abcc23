// A word out of a wide texel. Its pass reads only the column that the fragment lies in, so the
// compiler can merge the taps of a row.

uniform float word;

vec4 wide (vec2 p);

vec4 effect (vec2 p)
{
  ivec4 words = floatBitsToInt (wide (vec2 (glfx_point.x, p.y)));

  return vec4 (ivec4 (words[int (p.x / word) & 3]) >> ivec4 (0, 8, 16, 24) & 255) * (1.0 / 255.0);
}
