// The glow moves each encoded value toward white. If it were added in linear light, its faint tail
// would turn every shadow grey.

uniform float intensity, white;

// The fraction of the glow that a black pixel takes.
const float ON_BLACK = 0.4;

// The glow's alpha is its brightness, so that it also shows over transparency.
vec4 effect (vec2 p, vec4 colour, vec4 glow)
{
  vec4 paper = vec4 (white, white, white, 1.0), room = max (paper - colour, 0.0);

  glow *= intensity / (1.0 + intensity * glow.a);
  return colour + glow * room * (1.0 - (1.0 - ON_BLACK) * colour.a * min (room / paper, 1.0));
}
