// The light above the threshold, with a quadratic soft knee so that a glow never pops in.

uniform float threshold;

vec4 effect (vec2 p, vec4 light)
{
  float peak = max (max (light.r, light.g), max (light.b, 1e-6));
  float knee = 0.5 * threshold * light.a + 1e-6;
  float over = peak - threshold * light.a;
  float bend = clamp (over + knee, 0.0, 2.0 * knee);
  float excess = max (over, bend * bend / (4.0 * knee));

  return vec4 (max (light.rgb, 0.0) * (excess / peak), excess);
}
