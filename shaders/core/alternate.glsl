vec4 effect (vec2 p, vec4 even, vec4 odd)
{
  return fract (p.x * 0.5) < 0.5 ? even : odd;
}
