vec4 effect (vec2 p, vec4 colour, vec4 banks)
{
  return banks + colour * (1.0 - banks.a);
}
