vec4 amount (vec2 p);

float read (vec2 p, float offset)
{
  return amount (min (p + vec2 (offset, 0.0), frame_size - 0.5)).a;
}

vec4 effect (vec2 p)
{
  return vec4 (read (p, -1.5), read (p, -0.5), read (p, 0.5), read (p, 1.5));
}
