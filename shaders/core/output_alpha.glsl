// To straight alpha. What an effect has made transparent carries no colour, as a viewer that
// ignores alpha would show it. A pixel that came in transparent still has its own.
uniform float least_visible;

vec4 effect (vec2 p, vec4 colour)
{
  if (colour.a >= least_visible)
    return straight (colour);
  return abs (colour.a / LEAST_ALPHA - 1.0) < 0.01 ? vec4 (colour.rgb / colour.a, 0.0) : vec4 (0.0);
}
