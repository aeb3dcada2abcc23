// 1 at the pixels whose centres are in the shape, fading to 0 over `feather` outside it.

const int SHAPE = 0; // a GlfxShape: rectangle, ellipse or oval
uniform vec4 box;
uniform float feather;
uniform float softness; // what an oval adds to `feather`, as a fraction of its shorter side

// Keeps a centre that lies on the edge inside, whatever the rounding.
const float SLACK = 0.002;

vec4 effect (vec2 p)
{
  p = floor (p) + 0.5;
  float gap = length (max (max (box.xy - p, p - box.zw), 0.0) * pixel_shape);
  float edge = feather;

  if (SHAPE > 0) {
    vec2 radii = max (0.5 * (box.zw - box.xy) * pixel_shape, SLACK);
    vec2 unit = (p - 0.5 * (box.xy + box.zw)) * pixel_shape / radii;

    if (SHAPE == 2) {
      // A box at the frame's edge may hold only part of a head, so that half of it becomes square.
      vec2 room = mix (box.xy, frame_size - box.zw, step (0.0, unit)) * pixel_shape / radii;

      unit *= smoothstep (0.0, 0.2, room);
      edge += 2.0 * softness * min (radii.x, radii.y);
    }

    // The distance to the ellipse by one step of Newton's method, which is exact for a circle.
    float reach = length (unit);
    gap = max (gap, (reach - 1.0) * reach / max (length (unit / radii), 1e-12));
  }
  float t = clamp ((gap - SLACK) / max (edge - SLACK, 1e-6), 0.0, 1.0);
  return vec4 (1.0 - t * t * (3.0 - 2.0 * t));
}
