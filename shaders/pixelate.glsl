// glfxpixelate with sample=point: the picture at the nearest corner of the grid.

uniform float size;

vec4 source (vec2 p);

vec4 effect (vec2 p)
{
  vec2 cell = size / pixel_shape;

  // The extra 0.002 makes a pixel midway between two corners round up, whatever the precision.
  return source (floor ((floor (p) + 0.502) / cell + 0.5) * cell);
}
