uniform vec2 centre;
uniform float amount, softness;

vec4 effect (vec2 p, vec4 colour)
{
  return vec4 (colour.rgb * (1.0 - amount * corner_shade (p, centre, softness)),
      colour.a);
}
