// The twelve codes of four by two pixels in 4:2:0, three in each float: from the lowest byte up, the
// first row's luma, the second's, and chroma as NV12 has it.

uniform mat4 encoding; // its columns are the gains of red, green and blue, and the offsets

vec4 source (vec2 p);

vec3 encode (vec2 p, float x)
{
  return (encoding * vec4 (source (min (p + vec2 (x, 0.0), frame_size - 0.5)).rgb, 1.0)).xyz;
}

vec4 to_codes (vec4 values)
{
  return floor (clamp (values, 0.0, 1.0) * 255.0 + 0.5);
}

vec4 effect (vec2 p)
{
  vec4 luma = vec4 (0.0), chroma = vec4 (0.0);
  float y = 0.5;

  do {
    vec2 row = vec2 (p.x, p.y + y);
    vec3 a = encode (row, -1.5), b = encode (row, -0.5), c = encode (row, 0.5), d = encode (row, 1.5);

    luma = 256.0 * luma + to_codes (vec4 (a.x, b.x, c.x, d.x));
    chroma += vec4 (a.yz + b.yz, c.yz + d.yz);
  } while (--y > -1.0);
  return luma + 65536.0 * to_codes (0.25 * chroma);
}
