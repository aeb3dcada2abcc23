uniform vec4 glow_colour;

vec4 effect (vec2 p, vec4 colour, vec4 swarm)
{
  // The middle of a body burns white.
  vec4 glow = glow_colour * (swarm.r + 0.6 * swarm.g) + 0.6 * glow_colour.a * swarm.r * swarm.r;

  // A screen blend, which is light added without burning out.
  return colour + min (glow, 1.0) * max (1.0 - colour, 0.0);
}
