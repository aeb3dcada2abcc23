uniform float kept;

// A step of a half float. Less than this is the store's rounding, which would add up.
const float ROUNDING = 1.0 / 1024.0;

vec4 effect (vec2 p, vec4 colour, vec4 past)
{
  vec4 trail = past - colour;

  return colour + kept * trail * step (ROUNDING * max (abs (colour), 0.25), abs (trail));
}
