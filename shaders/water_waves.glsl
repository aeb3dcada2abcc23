// The surface: how it bends the reflection across and down, and how it faces the sky.

uniform float level, drift;

vec4 effect (vec2 p)
{
  vec2 at = (p - frame_size * vec2 (0.5, level)) * pixel_shape / frame_size.y;
  // Seen in perspective, the waves crowd together toward the shore.
  vec2 surface = vec2 (at.x, 1.0) / (max (at.y, 0.0) + 0.22);
  float swell = simplex (vec3 (surface * vec2 (0.9, 3.5) + vec2 (0.0, drift), drift));
  float chop = simplex (vec3 (surface * vec2 (2.4, 10.0) + vec2 (drift, 40.0), 2.0 * drift));
  vec3 wave = swell * vec3 (1.0, -0.5, 0.5) + chop * vec3 (0.5, 1.0, 0.7);

  // The values are centred on 0.5, because some contexts cannot store negative ones.
  return vec4 (0.5 + 0.3 * wave, 1.0);
}
