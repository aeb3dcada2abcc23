// A word of a plane, out of what tile.glsl draws.

const int PLANE = 0;
const int STRIDE = 1;

vec4 tiles (vec2 p);

vec4 chroma (vec2 p)
{
  return floor (tiles (p) * (1.0 / 65536.0));
}

vec4 codes (vec2 p)
{
  if (PLANE == 0)
    return mod (floor (tiles (p) * (mod (p.y, 2.0) < 1.0 ? 1.0 : 1.0 / 256.0)), 256.0);
  if (STRIDE == 2)
    return chroma (p);

  vec4 left = chroma (p - vec2 (2.0, 0.0)), right = chroma (p + vec2 (2.0, 0.0));
  return PLANE == 1 ? vec4 (left.xz, right.xz) : vec4 (left.yw, right.yw);
}

vec4 effect (vec2 p)
{
  return codes (p) * (1.0 / 255.0);
}
