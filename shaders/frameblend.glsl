// The fraction of the past that is left after this frame.
uniform float kept;

// The relative precision of a half float. A smaller difference is only the rounding of the stored
// frame, which would add up over time, so it leaves no trail.
const float ROUNDING = 1.0 / 1024.0;

vec4 effect (vec2 p, vec4 colour, vec4 past)
{
  vec4 trail = past - colour;

  return colour + kept * trail * step (ROUNDING * max (abs (colour), 0.25), abs (trail));
}
