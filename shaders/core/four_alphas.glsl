// The alphas of four cells side by side, so that reading them back moves no other channel.
uniform float cell;

vec4 source (vec2 p);

vec4 effect (vec2 p)
{
  vec2 across = vec2 (cell, 0.0);

  return vec4 (source (p - 1.5 * across).a, source (p - 0.5 * across).a,
      source (p + 0.5 * across).a, source (p + 1.5 * across).a);
}
