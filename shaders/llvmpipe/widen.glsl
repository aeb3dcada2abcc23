// Four words side by side, each as the bits of a float.

uniform float word;

vec4 words (vec2 p);

int bits (vec2 p, float offset)
{
  ivec4 bytes = ivec4 (clamp (words (p + vec2 (offset * word, 0.0)), 0.0, 1.0) * 255.0 + 0.5);

  return bytes.x | bytes.y << 8 | bytes.z << 16 | bytes.w << 24;
}

vec4 effect (vec2 p)
{
  return intBitsToFloat (ivec4 (bits (p, -1.5), bits (p, -0.5), bits (p, 0.5), bits (p, 1.5)));
}
