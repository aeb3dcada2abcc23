// A screen is lit unevenly, so colours are compared by their chroma relative to their brightness.

uniform vec3 key_colour;
uniform float tolerance;
uniform float softness;
uniform float spill;

// Below this brightness, chroma is mostly noise and counts for less.
const float DARK = 0.25;

vec3 chroma (vec3 colour)
{
  return colour - (colour.r + colour.g + colour.b) / 3.0;
}

vec3 tone (vec3 colour)
{
  return chroma (colour) / max (max (max (colour.r, colour.g), colour.b), DARK);
}

vec4 effect (vec2 p, vec4 colour)
{
  vec3 own = straight (colour).rgb, key = key_colour;
  float purity = length (tone (key));

  // How far the colour is from the key: 0 at the key, 1 at grey.
  float gap = length (tone (own) - tone (key)) / max (purity, 0.2);
  // A black, grey or white key has only its brightness to go by.
  gap = max (gap, 2.0 * length (own - key) * (1.0 - smoothstep (0.1, 0.2, purity)));
  float kept = smoothstep (tolerance, tolerance + max (softness, 0.001), gap);

  // The cast is how far the key's channels stand above the others. Yellow and cyan have none of a
  // green key's, so skin and sky keep their colour.
  vec3 keyed = step (0.001, chroma (key));
  vec3 others = mix (own, vec3 (-1.0), keyed), mine = mix (vec3 (2.0), own, keyed);
  float excess = min (min (mine.r, mine.g), mine.b) - max (max (others.r, others.g), others.b);

  return weighted (vec4 (own - keyed * max (excess, 0.0) * spill, colour.a * kept));
}
