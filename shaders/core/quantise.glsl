// Rounds to a format that leaves bits of its samples unused: the size of a code, and the last one.
uniform vec2 codes;

vec4 effect (vec2 p, vec4 value)
{
  return min (floor (value / codes.x + 0.5), codes.y) * codes.x;
}
