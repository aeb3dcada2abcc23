// Sixteen bytes of a plane as the bits of four floats. The picture is so soft that they lie on a
// polynomial through a few points.

const int POINTS = 3;
uniform float word;    // the pixels that four bytes stand for
uniform vec4 places;   // of those four, in pixels
uniform mat4 encoding; // for each of them, from red, green, blue and 1 to a code

vec4 source (vec2 p);

// From the middle of the texel. Chebyshev's spacing makes the worst error least.
float node (int i)
{
  return 1.875 * word * cos (PI * (float (i) + 0.5) / float (POINTS));
}

// How much point i counts at a place in each word.
vec4 lagrange (int i, float place)
{
  vec4 at = vec4 (-2.0, -1.0, 0.0, 1.0) * word + place, share = vec4 (1.0);

  for (int j = 0; j < POINTS; j++) {
    if (j != i)
      share *= (at - node (j)) / (node (i) - node (j));
  }
  return share;
}

// The last texel may hang over the frame, where the picture goes on smoothly if it is mirrored.
mat4 term (vec2 p, int i)
{
  if (i >= POINTS)
    return mat4 (0.0);

  p.x = frame_size.x - abs (frame_size.x - p.x - node (i));
  vec4 codes = vec4 (source (p).rgb, 1.0) * encoding;
  return mat4 (codes.x * lagrange (i, places.x), codes.y * lagrange (i, places.y),
      codes.z * lagrange (i, places.z), codes.w * lagrange (i, places.w));
}

vec4 effect (vec2 p)
{
  // Mesa would not unroll a loop over these.
  mat4 codes = term (p, 0) + term (p, 1) + term (p, 2) + term (p, 3) + term (p, 4) + term (p, 5) +
      term (p, 6);
  ivec4 bits = ivec4 (0);

  for (int byte = 3; byte >= 0; byte--)
    bits = bits * 256 + ivec4 (clamp (codes[byte] + 0.5, 0.0, 255.0));
  return intBitsToFloat (bits);
}
