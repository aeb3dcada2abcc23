// Goes smoothly from 0 to 1 as the mask goes from one end to the other.
uniform vec2 ends;

vec4 effect (vec2 p, vec4 mask)
{
  return vec4 (smoothstep (0.0, 1.0, (mask.a - ends.x) / (ends.y - ends.x)));
}
