// The light buffer: black where unlit.

uniform vec2 centre;
uniform float intensity, spot_radius, ambient_radius;
uniform vec4 light_colour;

const float AMBIENT_STRENGTH = 0.3;
// The fraction of the spot's radius that is fully lit.
const float SPOT_CORE = 0.4;

vec4 effect (vec2 p, vec4 subject, vec4 ordinary)
{
  vec2 screen = frame_size * pixel_shape;
  float away = length ((p - centre * frame_size) * pixel_shape) /
      min (screen.x, screen.y);
  float spot = 1.0 - smoothstep (SPOT_CORE, 1.0, away / max (spot_radius, 1e-6));
  float ambient =
      AMBIENT_STRENGTH * (1.0 - smoothstep (0.0, 1.0, away / max (ambient_radius, 1e-6)));
  float gradient = mix (ambient, spot, subject.a) + spot * ordinary.a;

  return vec4 (light_colour.rgb * (intensity * gradient), 1.0);
}
