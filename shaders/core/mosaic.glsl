uniform vec2 size;

vec4 means (vec2 p);

vec4 effect (vec2 p)
{
  return means ((floor ((floor (p) + 0.502) / size) + 0.5) * size);
}
