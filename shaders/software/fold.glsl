// p counts the samples of one component of a packed plane.

const int STRIDE = 1;
const int OFFSET = 0;
// Of a sample.
const int WIDTH = 1;
const int HEIGHT = 1;
uniform vec4 second; // signs and shifts

vec4 plane (vec2 p);

float read (float x, float y)
{
  float index = floor (x) * float (STRIDE) + float (OFFSET), column = floor (index / 4.0);

  return dot (plane (vec2 ((column + 0.5) * float (4 * WIDTH / STRIDE), y * float (HEIGHT))),
      vec4 (equal (vec4 (index - 4.0 * column), vec4 (0.0, 1.0, 2.0, 3.0))));
}

vec4 effect (vec2 p)
{
  vec2 last = ceil (frame_size / vec2 (WIDTH, HEIGHT)) - 0.5;
  vec2 a = clamp (p, vec2 (0.5), last), b = clamp (p * second.xy + second.zw, vec2 (0.5), last);

  return vec4 (read (a.x, a.y), read (b.x, a.y), read (a.x, b.y), read (b.x, b.y));
}
