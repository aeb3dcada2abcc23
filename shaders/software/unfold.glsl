// A texel of a packed plane, from the folded components in its even and its odd lanes.

const int STRIDE = 1;
// Of a sample.
const int WIDTH = 1;
const int HEIGHT = 1;
uniform vec4 second; // signs and shifts
uniform vec2 split;

vec4 even (vec2 p);
vec4 odd (vec2 p);

float read (vec2 p, int lane)
{
  vec2 at = p / vec2 (WIDTH, HEIGHT) + vec2 (float (lane / STRIDE - 2 / STRIDE) + 0.5, 0.0);
  vec2 is_second = step (split + 0.25, at);

  at = mix (at, (at - second.zw) * second.xy, is_second);

  vec4 quarters = lane == 0 || lane == 2 ? even (at) : odd (at);
  vec2 halves = is_second.y > 0.0 ? quarters.zw : quarters.xy;
  return is_second.x > 0.0 ? halves.y : halves.x;
}

vec4 effect (vec2 p)
{
  return vec4 (read (p, 0), read (p, 1), read (p, 2), read (p, 3));
}
