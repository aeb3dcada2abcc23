// mix() alone would leave a trace of the other picture at either end.
vec4 effect (vec2 p, vec4 a, vec4 b, vec4 amount)
{
  return amount.a >= 1.0 ? b : amount.a > 0.0 ? mix (a, b, amount.a) : a;
}
