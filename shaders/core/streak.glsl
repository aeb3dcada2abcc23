const int TAPS = 4;
uniform vec4 taps[12]; // offset, scale and weight

vec4 source (vec2 p);

vec4 effect (vec2 p)
{
  vec4 sum = vec4 (0.0);

  for (int i = 0; i < TAPS; i++)
    sum += taps[i].w * source (p * taps[i].z + taps[i].xy);
  return sum;
}
