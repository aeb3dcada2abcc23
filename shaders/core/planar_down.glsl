// Blurs a plane along its columns, mirrored at the top and the bottom.

uniform float cell, reach;
uniform float weights[11]; // by the distance in rows

vec4 plane (vec2 p);

vec4 mirrored (vec2 p, float offset)
{
  return plane (vec2 (p.x, frame_size.y - abs (mod (p.y + offset, 2.0 * frame_size.y) - frame_size.y)));
}

vec4 effect (vec2 p)
{
  vec4 sum = weights[0] * plane (p);

  for (int i = 1; i < 11; i++) {
    if (float (i) > reach)
      break;
    sum += weights[i] * (mirrored (p, float (i) * cell) + mirrored (p, -float (i) * cell));
  }
  return sum;
}
