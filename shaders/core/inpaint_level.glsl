// One level of a push-pull pyramid: `own` where that has weight, and else the level `other`.

uniform float spread; // in pixels
uniform float gain;   // of the weights of `other`

vec4 other (vec2 p);

vec4 effect (vec2 p, vec4 own)
{
  vec4 mean = 0.25 *
      (other (p + vec2 (-spread, -spread)) + other (p + vec2 (spread, -spread)) +
          other (p + vec2 (-spread, spread)) + other (p + vec2 (spread, spread)));

  return own + (1.0 - own.a) * mean * gain / max (mean.a * gain, 1.0);
}
