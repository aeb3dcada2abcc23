// A chroma key. A colour's cast is how far the key's channels stand above its others. A screen is
// lit unevenly, so the cast is measured relative to the colour's brightness.

uniform vec3 key_colour;
uniform float tolerance, softness, spill, edge;
// Masks of the key's strongest channel and of its two strongest. `blend` goes from 0 for a key like
// the first, such as green, to 1 for a key like the second, such as cyan.
uniform vec3 primary, secondary;
uniform float blend;
const int UNMIXES = 1;

vec4 around (vec2 p);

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

// How far the least of `channels` stands above the greatest of the others. For green, that is 0 in
// yellow and in cyan.
float excess (vec3 colour, vec3 channels)
{
  float least = -highest (-colour - 4.0 * (1.0 - channels));

  return max (least - highest (colour - 4.0 * channels), 0.0);
}

vec2 casts (vec3 colour)
{
  return vec2 (excess (colour, primary) * (1.0 - blend), excess (colour, secondary) * blend);
}

// The cast along the key's exact hue, a unit vector. 0.57735 is 1 / tan 60, so it falls to 0 at 60
// degrees from that hue.
float hue_cast (vec3 colour, vec3 hue)
{
  return dot (colour, hue) - length (cross (chroma (colour), hue)) * 0.57735;
}

// A black, grey or white key has no hue, and only its brightness to go by.
float has_hue ()
{
  return smoothstep (0.1, 0.2, length (chroma (key_colour)) / max (highest (key_colour), DARK));
}

// 0 for the screen, and 1 for the subject.
float matte (vec3 own)
{
  vec3 key = key_colour;
  float strength = max (length (chroma (key)), 1e-4);
  vec2 cast_of = casts (own), of_key = casts (key);
  float fraction = min ((cast_of.x + cast_of.y) / max (of_key.x + of_key.y, 1e-4),
      hue_cast (own, chroma (key) / strength) / strength);
  // How far the colour is from the key: 0 at the key, 1 at grey.
  float gap = max (1.0 - fraction * max (highest (key), DARK) / max (highest (own), DARK), 0.0);

  return smoothstep (
      tolerance, tolerance + max (softness, 0.001), mix (2.0 * length (own - key), gap, has_hue ()));
}

// Half red and half green is olive, which by its colour alone could be the subject's own. So this
// looks to both sides of the pixel. If one is screen, and the pixel's colour lies on the line from
// there to the other's, it is a mix of the two. Returns the subject's colour, with its fraction of
// the mix as the alpha.
vec4 unmix (vec2 p, vec3 own)
{
  vec2 reach = edge / pixel_shape;
  vec3 left = around (p - vec2 (reach.x, 0.0)).rgb, right = around (p + vec2 (reach.x, 0.0)).rgb;
  vec3 up = around (p - vec2 (0.0, reach.y)).rgb, down = around (p + vec2 (0.0, reach.y)).rgb;
  float across = dot (right - left, chroma (key_colour)), along = dot (down - up, chroma (key_colour));
  bool is_across = abs (across) > abs (along);
  vec3 first = is_across ? left : up, second = is_across ? right : down;
  bool ends_on_screen = (is_across ? across : along) > 0.0;
  vec3 screen = ends_on_screen ? second : first, subject = ends_on_screen ? first : second;

  vec3 line = screen - subject;
  // The mix is limited by the change in chroma, so that a pixel that is only darker than the
  // subject is not taken for a mix with a dark screen.
  float most = 1.25 * dot (own - subject, chroma (key_colour)) / max (abs (is_across ? across : along), 1e-4);
  float mixed = clamp (min (dot (own - subject, line) / max (dot (line, line), 1e-4), most), 0.0, 1.0);
  float off_line = length (own - subject - mixed * line) / max (mixed * length (line), 1e-4);

  // It is a mix only if that side is screen, the colour is near the line, and the two sides differ
  // clearly. A small difference is uneven light, not an edge.
  mixed *= (1.0 - matte (screen)) * (1.0 - smoothstep (0.35, 0.7, off_line)) *
      smoothstep (0.1, 0.3, length (line)) * has_hue ();
  return vec4 (own - mixed * line, 1.0 - mixed);
}

// Takes the cast out of the key's channels. In a bright pixel the cast is screen that shows
// through, so all channels are also lifted, which keeps the pixel from turning dark.
vec3 despill (vec3 own)
{
  vec2 cast_of = casts (own);
  float value = highest (own);
  float lift = min ((cast_of.x + cast_of.y) * 1.4 * smoothstep (0.1, 1.0, value),
      cast_of.x + cast_of.y + max (1.0 - value, 0.0));

  return own + (lift - primary * cast_of.x - secondary * cast_of.y) * has_hue ();
}

vec4 effect (vec2 p, vec4 colour)
{
  vec3 own = straight (colour).rgb;
  vec4 subject = UNMIXES == 1 ? unmix (p, own) : vec4 (own, 1.0);

  return weighted (vec4 (mix (own, despill (subject.rgb), spill), colour.a * matte (own) * subject.a));
}
