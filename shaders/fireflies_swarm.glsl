// Adds a batch of fireflies to the light of those before: their bodies in red, their halos in green.

const int BATCH = 8;
// Position in pixels, the inverse square of the size, and brightness.
uniform vec4 flies[32];

vec4 effect (vec2 p, vec4 light)
{
  for (int i = 0; i < BATCH; i++) {
    vec2 offset = (p - flies[i].xy) * pixel_shape;
    // Each is a bell that ends at some multiple of the size.
    vec2 bell = max (1.0 - dot (offset, offset) * flies[i].z * vec2 (1.0 / 2.0, 1.0 / 64.0), 0.0);

    bell *= bell;
    bell *= bell;
    light.rg += flies[i].w * vec2 (bell.x, bell.y * (0.25 + 0.75 * bell.y * bell.y * bell.y * bell.y));
  }
  return light;
}
