// The picture does not start at 0, 0.
const int SHIFTED = 0;
// The picture fills only a corner of the texture, and what lies beyond must not be read.
const int CROPPED = 0;
// The texture filters, though the nearest texel is wanted.
const int SNAPS = 0;
uniform sampler2D texels;
uniform vec2 scale, shift, last, size;

vec4 read (vec2 p)
{
  return texture2D (texels, CROPPED == 1 ? min (p, last) : p);
}

vec4 effect (vec2 p)
{
  p = SHIFTED == 1 ? p * scale + shift : p * scale;
  return read (SNAPS == 1 ? (floor (p * size) + 0.5) / size : p);
}
