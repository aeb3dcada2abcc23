// Adds some fireflies to the light of those before: their bodies in red, their halos in green.

// Position in pixels, the inverse square of the size, and brightness.
uniform vec4 flies[8];

// The squared distances at which a body and a halo end, in units of the fly's size.
const vec2 REACH = vec2 (2.0, 64.0);

vec4 effect (vec2 p, vec4 light)
{
  for (int i = 0; i < 8; i++) {
    vec2 offset = (p - flies[i].xy) * pixel_shape;
    vec2 bell = max (1.0 - dot (offset, offset) * flies[i].z * (1.0 / REACH), 0.0);

    bell *= bell;
    bell *= bell;

    // A narrower bell on top gives the halo a peak.
    float peak = bell.y * bell.y;
    light.rg += flies[i].w * vec2 (bell.x, bell.y * (0.25 + 0.75 * peak * peak));
  }
  return light;
}
