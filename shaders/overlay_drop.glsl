// Moves the card down by `drop` pixels, to be blurred into its shadow.

uniform float drop;

vec4 card (vec2 p);

vec4 effect (vec2 p)
{
  return card (p - vec2 (0.0, drop));
}
