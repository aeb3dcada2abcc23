// A packed plane that goes on beyond its left and right edges, mirrored.

const int STRIDE = 1;
const int WIDTH = 1; // of a sample

vec4 source (vec2 p);

float read (vec2 p, int lane)
{
  float word = float (4 * WIDTH / STRIDE), count = frame_size.x / float (WIDTH);
  float at = floor (p.x / word) * float (4 / STRIDE) + float (lane / STRIDE) + 0.5;

  at = floor (count - abs (mod (at, 2.0 * count) - count)) * float (STRIDE) +
      float (lane - lane / STRIDE * STRIDE);
  return dot (source (vec2 ((floor (at / 4.0) + 0.5) * word, p.y)),
      vec4 (equal (vec4 (mod (at, 4.0)), vec4 (0.0, 1.0, 2.0, 3.0))));
}

vec4 effect (vec2 p)
{
  return vec4 (read (p, 0), read (p, 1), read (p, 2), read (p, 3));
}
