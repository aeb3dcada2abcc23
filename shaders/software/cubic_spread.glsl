// The four samples of a word, from the values at the nodes of its cell.

const int CELL = 16;
const int STRIDE = 1;
const int WIDTH = 1; // of a sample
// The fragment is a wide texel, and places count from it; see anchor.h.
const int ANCHORED = 0;

const float WORD = float (4 * WIDTH / STRIDE);
const vec4 PLACES = (vec4 (ivec4 (0, 1, 2, 3) / STRIDE) + 0.5) * float (WIDTH);
const vec4 NODES = vec4 (-0.861136, -0.339981, 0.339981, 0.861136);

vec4 nodes (vec2 p);

// From Lagrange's polynomials, as in cubic_gather.glsl.
vec4 coefficients (vec2 p)
{
  vec4 a = NODES, bb = a.yxwz * a.yxwz;

  return nodes (p) / (2.0 * a * (a * a - bb)) * mat4 (-a * bb, -bb, a, vec4 (1.0));
}

vec4 effect (vec2 p)
{
  float cell = float (CELL), texel = cell / float (STRIDE);
  float origin = ANCHORED == 1 ? glfx_point.x - 2.0 * WORD : 0.0;
  float x = ANCHORED == 1 ? p.x - glfx_point.x + 2.0 * WORD : p.x, start = floor (x / cell) * cell;
  vec4 t = (floor (x / WORD) * WORD - start + PLACES) * (2.0 / cell) - 1.0;
  vec4 even = coefficients (vec2 (origin + (start + 0.5 * texel), p.y));
  vec4 odd = STRIDE == 2 ? coefficients (vec2 (origin + (start + 1.5 * texel), p.y)) : even;
  vec4 sum = vec2 (even.w, odd.w).xyxy;

  for (int power = 2; power >= 0; power--)
    sum = sum * t + vec2 (even[power], odd[power]).xyxy;
  return sum;
}
