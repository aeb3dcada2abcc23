uniform float from, gain;

vec4 effect (vec2 p, vec4 mask)
{
  return smoothstep (0.0, 1.0, (mask - from) * gain);
}
