// Fades from 1 on a line to 0 at `feather` from it.

uniform vec4 box; // the two ends of the line
uniform float feather;

vec4 effect (vec2 p)
{
  vec2 along = (box.zw - box.xy) * pixel_shape, away = (floor (p) + 0.5 - box.xy) * pixel_shape;

  away -= along * clamp (dot (away, along) / max (dot (along, along), 1e-12), 0.0, 1.0);
  return vec4 (1.0 - smoothstep (0.0, feather, length (away)));
}
