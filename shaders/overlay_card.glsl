// The image with its corners rounded, and the outline around it.

uniform vec4 rect;
uniform float corner, outline;
uniform vec4 outline_colour;

vec4 effect (vec2 p, vec4 image)
{
  vec2 half_size = 0.5 * (rect.zw - rect.xy) * pixel_shape;
  float radius = min (corner, min (half_size.x, half_size.y));
  vec2 beyond = abs (p - 0.5 * (rect.xy + rect.zw)) * pixel_shape - half_size + radius;
  // A square corner keeps a square outline.
  float gap = radius > 0.0 && min (beyond.x, beyond.y) > 0.0 ? length (beyond) : max (beyond.x, beyond.y);
  vec2 inside = clamp (vec2 (0.5, 0.5 + outline) + radius - gap, 0.0, 1.0);

  return image * inside.x + outline_colour * (inside.y - inside.x);
}
