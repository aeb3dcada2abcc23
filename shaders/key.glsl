// A screen is lit unevenly, so a colour counts by its cast relative to its brightness.

uniform vec3 key_colour;
uniform float tolerance, softness, spill;
// The key's strongest channel, its two strongest, and how far it is like the second.
uniform vec3 primary, secondary;
uniform float blend;

// Below this brightness, chroma is mostly noise and counts for less.
const float DARK = 0.3;

float highest (vec3 v)
{
  return max (max (v.r, v.g), v.b);
}

vec3 chroma (vec3 colour)
{
  return colour - (colour.r + colour.g + colour.b) / 3.0;
}

// How far these channels all stand above the others. Yellow and cyan have none of green's.
float excess (vec3 colour, vec3 channels)
{
  float least = -highest (-colour - 4.0 * (1.0 - channels));

  return max (least - highest (colour - 4.0 * channels), 0.0);
}

vec2 casts (vec3 colour)
{
  return vec2 (excess (colour, primary) * (1.0 - blend), excess (colour, secondary) * blend);
}

// The same for the key's very hue, which falls to 0 at 60 degrees from it.
float hue_cast (vec3 colour, vec3 hue)
{
  return dot (colour, hue) - length (cross (chroma (colour), hue)) * 0.57735;
}

vec4 effect (vec2 p, vec4 colour)
{
  vec3 own = straight (colour).rgb, key = key_colour;
  float key_value = max (highest (key), DARK), value = highest (own);
  float strength = max (length (chroma (key)), 1e-4);
  float is_colour = smoothstep (0.1, 0.2, strength / key_value);
  vec2 cast_of = casts (own), of_key = casts (key);

  // How far the colour is from the key: 0 at the key, 1 at grey.
  float share = min ((cast_of.x + cast_of.y) / max (of_key.x + of_key.y, 1e-4),
      hue_cast (own, chroma (key) / strength) / strength);
  float gap = max (1.0 - share * key_value / max (value, DARK), 0.0);
  // A black, grey or white key has only its brightness to go by.
  gap = mix (2.0 * length (own - key), gap, is_colour);

  // In a bright pixel the cast is screen that shows at an edge, so the subject gets its share.
  float lift = min ((cast_of.x + cast_of.y) * 1.4 * smoothstep (0.1, 1.0, value),
      cast_of.x + cast_of.y + max (1.0 - value, 0.0));
  vec3 cleaning = lift - primary * cast_of.x - secondary * cast_of.y;
  float kept = smoothstep (tolerance, tolerance + max (softness, 0.001), gap);

  return weighted (vec4 (own + cleaning * spill * is_colour, colour.a * kept));
}
