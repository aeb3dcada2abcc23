const int BLEND = 0; // over, add, multiply, screen

vec4 effect (vec2 p, vec4 below, vec4 above)
{
  if (BLEND == 0)
    return above + below * (1.0 - above.a);
  if (BLEND == 1)
    return vec4 (above.rgb + below.rgb, min (above.a + below.a, 1.0));
  if (BLEND == 2)
    return above * below + above * (1.0 - below.a) + below * (1.0 - above.a);
  return above + below - above * below;
}
