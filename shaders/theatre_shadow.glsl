// The shadow buffer: white where clear.

uniform vec2 centre;
uniform float shadow_strength, vignette, dim, spot_radius;
uniform vec4 shadow_colour;

// Where the pool of light on the background starts and ends fading, in multiples of spot_radius. It
// is wider than the spot on the subject, which stands nearer to the light.
const vec2 POOL_EDGE = vec2 (0.95, 1.3);

vec4 effect (vec2 p, vec4 silhouette)
{
  vec2 screen = frame_size * pixel_shape;
  float away = length ((p - centre * frame_size) * pixel_shape) / min (screen.x, screen.y);
  float outside = smoothstep (POOL_EDGE.x, POOL_EDGE.y, away / max (spot_radius, 1e-6));
  // Outside the pool of light, the subject has little light to block.
  float blocked = shadow_strength * silhouette.a * (1.0 - dim * outside);
  vec3 shade = (1.0 + (shadow_colour.rgb - shadow_colour.a) * blocked) * (1.0 - dim * outside);

  return vec4 (shade * (1.0 - vignette * corner_shade (p, centre, 0.7)), 1.0);
}
