// A component of a soft picture at the nodes of a cell.

const int CELL = 16;
// For each half of the cell, from red, green, blue and 1 to the component.
uniform vec4 even, odd;

const vec4 NODES = vec4 (-0.861136, -0.339981, 0.339981, 0.861136) * 0.5 * float (CELL);

vec4 source (vec2 p);

// The last cell may hang over the frame, where the picture goes on smoothly if it is mirrored.
vec4 read (float x, float y)
{
  return vec4 (source (vec2 (frame_size.x - abs (frame_size.x - x), y)).rgb, 1.0);
}

vec4 effect (vec2 p)
{
  float centre = (floor (p.x / float (CELL)) + 0.5) * float (CELL);
  vec4 x = centre + NODES;

  return (p.x < centre ? even : odd) * mat4 (read (x.x, p.y), read (x.y, p.y), read (x.z, p.y), read (x.w, p.y));
}
