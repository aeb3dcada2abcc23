// Value noise: a random number at each point of a lattice, interpolated. It is strongest in the mid
// tones.

uniform float amount, size;
uniform vec3 seed;

vec4 effect (vec2 p, vec4 colour)
{
  vec2 at = (p - 0.5) * pixel_shape / size, inside = fract (at);
  vec4 x = floor (at.x) + vec4 (0.0, 1.0, 0.0, 1.0), y = floor (at.y) + vec4 (0.0, 0.0, 1.0, 1.0);
  // Each tile of the lattice is shuffled its own way, or the grain would repeat.
  vec4 tile = floor ((x + 0.5) / LATTICE) + 16.0 * floor ((y + 0.5) / LATTICE);
  vec4 hash = hash_lattice (x + seed.x, y + seed.y, x + tile + seed.z);

  // Weights of unit length keep the grain as strong between the points as on them.
  vec4 weights = normalize (vec2 (1.0 - inside.x, inside.x).xyxy * vec2 (1.0 - inside.y, inside.y).xxyy);
  float noise = sqrt (12.0) * dot (weights, (hash + 0.5) / LATTICE - 0.5);
  float tone = clamp (luma (straight (colour).rgb), 0.0, 1.0);

  return vec4 (colour.rgb + amount * 4.0 * tone * (1.0 - tone) * noise * colour.a, colour.a);
}
