// The point form: the picture at the nearest corner of the grid.

uniform float size;

vec4 source (vec2 p);

vec4 effect (vec2 p)
{
  vec2 cell = size / pixel_shape;

  // A centre that lies midway rounds up, whatever the precision.
  return source (floor ((floor (p) + 0.502) / cell + 0.5) * cell);
}
