// Makes what a user's shader wrote safe for later effects and frames. All is in straight alpha.

// How far below black and beyond white a colour may go, unless the original went further.
uniform float reach;
const int MAY_BE_CLEAR = 0;

// Half floats may turn infinity into their greatest value.
const float HUGE = 60000.0;

// Every comparison with NaN is false, so that becomes 0.
float finite (float value)
{
  return abs (value) < HUGE ? value : float (value >= HUGE);
}

vec4 effect (vec2 p, vec4 drawn, vec4 original)
{
  vec3 colour = vec3 (finite (drawn.r), finite (drawn.g), finite (drawn.b));

  // Only a pixel that came in transparent keeps its colour if it still is.
  float least = MAY_BE_CLEAR == 1 && original.a <= LEAST_ALPHA ? LEAST_ALPHA : 0.0;

  return vec4 (clamp (colour, min (original.rgb, -reach), max (original.rgb, 1.0 + reach)),
      clamp (finite (drawn.a), least, 1.0));
}
