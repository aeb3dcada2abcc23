vec4 effect (vec2 p, vec4 colour, vec4 transparency)
{
  return vec4 (colour.rgb, 1.0 - transparency.r);
}
