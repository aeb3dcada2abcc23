// Keeps only that half of a softened edge which lies beyond what is covered.

const int INVERTED = 0;

vec4 effect (vec2 p, vec4 hard, vec4 soft)
{
  return clamp (INVERTED == 1 ? min (hard, 2.0 * soft - 1.0) : max (hard, 2.0 * soft), 0.0, 1.0);
}
