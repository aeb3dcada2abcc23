uniform vec2 size;
// Pixels beyond this show the block at its edge.
uniform vec4 box;

vec4 means (vec2 p);

vec4 effect (vec2 p)
{
  return means ((floor ((floor (clamp (p, box.xy, box.zw)) + 0.502) / size) + 0.5) * size);
}
