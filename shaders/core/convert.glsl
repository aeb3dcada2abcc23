// The step in linear light between two colour spaces, on straight colours. Light is 1 at reference
// white. colourspace.c has the same for single colours.

const int FROM_HLG = 0;
const int TO_HLG = 0;
const int COMPRESSES = 0;
uniform mat3 gamut;

// An HLG display raises the scene's light to this power, by its luminance in BT.2020.
const float HLG_GAMMA = 1.2;
const vec3 LUMINANCE = vec3 (0.2627, 0.678, 0.0593);
// Tone mapping leaves light below this as it is.
const float KNEE = 0.6;

vec3 raise (vec3 light, float gamma)
{
  return light * pow (max (dot (light, LUMINANCE), 1e-9), gamma - 1.0);
}

// Above the knee, the brightest channel bends toward white along a hyperbola (Reinhard's curve).
// The others keep their ratios to it, so hues stay.
vec3 compress (vec3 light)
{
  float peak = max (max (light.r, light.g), max (light.b, KNEE)), over = peak - KNEE;

  return light * (KNEE + over / (1.0 + over / (1.0 - KNEE))) / peak;
}

vec4 effect (vec2 p, vec4 colour)
{
  vec3 light = max (gamut * (FROM_HLG == 1 ? raise (colour.rgb, HLG_GAMMA) : colour.rgb), 0.0);

  if (COMPRESSES == 1)
    light = compress (light);
  return vec4 (TO_HLG == 1 ? raise (light, 1.0 / HLG_GAMMA) : light, colour.a);
}
