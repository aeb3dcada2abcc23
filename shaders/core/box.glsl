// 1 at the pixels whose centres are in the box, fading to 0 over `feather` outside it.

const int ELLIPSE = 0;
uniform vec4 box;
uniform float feather;

// Keeps a centre that lies on the edge inside, whatever the rounding.
const float SLACK = 0.002;

vec4 effect (vec2 p)
{
  p = floor (p) + 0.5;
  float gap = length (max (max (box.xy - p, p - box.zw), 0.0) * pixel_shape);

  if (ELLIPSE == 1) {
    // One step of Newton's method, which is exact for a circle.
    vec2 radii = max (0.5 * (box.zw - box.xy) * pixel_shape, SLACK);
    vec2 unit = (p - 0.5 * (box.xy + box.zw)) * pixel_shape / radii;
    float reach = length (unit);

    gap = max (gap, (reach - 1.0) * reach / max (length (unit / radii), 1e-12));
  }
  float t = clamp ((gap - SLACK) / max (feather - SLACK, 1e-6), 0.0, 1.0);
  return vec4 (1.0 - t * t * (3.0 - 2.0 * t));
}
