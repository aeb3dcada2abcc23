// Lights the picture with the swarm that fireflies_swarm.glsl has drawn.

uniform vec4 glow_colour;
uniform float white;

vec4 effect (vec2 p, vec4 colour, vec4 swarm)
{
  vec4 paper = vec4 (white, white, white, 1.0);
  // The middle of a body burns white.
  vec4 glow =
      glow_colour / paper * (swarm.r + 0.6 * swarm.g) + 0.6 * glow_colour.a * swarm.r * swarm.r;

  // A screen blend, which adds light without going past white.
  return colour + min (glow, 1.0) * max (paper - colour, 0.0);
}
