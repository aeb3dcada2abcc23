vec4 effect (vec2 p)
{
  return vec4 (1.0);
}
