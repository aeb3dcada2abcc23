// A word of a plane, out of what tile.glsl draws.

const int PLANE = 0;
const int STRIDE = 1;

vec4 tiles (vec2 p);

vec4 shifted (vec2 p, float shift)
{
  return floor (tiles (p) * shift);
}

vec4 effect (vec2 p)
{
  vec2 aside = vec2 (2.0, 0.0);

  if (PLANE == 0)
    return mod (shifted (p, mod (p.y, 2.0) < 1.0 ? 1.0 : 1.0 / 256.0), 256.0) / 255.0;
  if (STRIDE == 2)
    return shifted (p, 1.0 / 65536.0) / 255.0;

  vec4 left = shifted (p - aside, 1.0 / 65536.0), right = shifted (p + aside, 1.0 / 65536.0);
  return (PLANE == 1 ? vec4 (left.xz, right.xz) : vec4 (left.yw, right.yw)) / 255.0;
}
