// What every effect's shader can use.

uniform vec2 frame_size;  // in pixels
uniform vec2 pixel_shape; // times an offset in pixels gives its length on screen, in rows
uniform float time;       // seconds of stream time

const float PI = 3.14159265;

// The alpha of a pixel that came in transparent. It shows nothing, yet lets the pixel keep its
// colour.
const float LEAST_ALPHA = 1.0 / 1048576.0;

// Premultiplies a colour by its alpha. straight() undoes that.
vec4 weighted (vec4 colour)
{
  return vec4 (colour.rgb, 1.0) * colour.a;
}

vec4 straight (vec4 colour)
{
  return vec4 (colour.rgb / max (colour.a, LEAST_ALPHA), colour.a);
}

float luma (vec3 colour)
{
  return dot (colour, vec3 (0.2126, 0.7152, 0.0722));
}

// A vignette: 0 at `centre`, which is a fraction of the frame, rising to 1 toward the corners.
float corner_shade (vec2 p, vec2 centre, float softness)
{
  float away = length ((p - centre * frame_size) * pixel_shape) / length (frame_size * pixel_shape);

  return smoothstep (0.35 - 0.35 * softness, 0.3501 + 0.3 * softness, away);
}

// Noise in [0, 1) that differs most between neighbours: Jimenez's interleaved gradient noise.
float grain (vec2 p)
{
  return fract (52.9829189 * fract (dot (floor (p), vec2 (0.06711056, 0.00583715))));
}

// The lattice repeats every LATTICE cells, so that its hash stays exact in a float.
const float LATTICE = 251.0;
const float NOISE_PERIOD = 3.0 * LATTICE;

// Mesa's software renderer would not turn a division into this quicker multiplication.
vec4 wrap_lattice (vec4 n)
{
  return n - LATTICE * floor ((n + 0.5) * (1.0 / LATTICE));
}

// Cubing permutes the numbers modulo a prime that is 2 modulo 3. The next step wraps the result.
vec4 shuffle_lattice (vec4 n)
{
  n = wrap_lattice (n);
  return wrap_lattice (n * n) * n + 97.0;
}

// A random whole number below LATTICE for each of four points.
vec4 hash_lattice (vec4 a, vec4 b, vec4 c)
{
  return wrap_lattice (shuffle_lattice (shuffle_lattice (shuffle_lattice (a) + b) + c));
}

// Simplex noise, from about -1 to 1. It repeats every NOISE_PERIOD along each axis.
float simplex (vec3 at)
{
  vec3 cell = floor (at + (at.x + at.y + at.z) / 3.0);
  vec3 inside = at - cell + (cell.x + cell.y + cell.z) / 6.0;

  // The four corners, one in each component: each adds a step along the next largest axis.
  vec3 ahead = vec3 (inside.x >= inside.y, inside.y >= inside.z, inside.z > inside.x);
  vec3 rank = ahead + 1.0 - ahead.zxy;
  vec4 needed = vec4 (2.5, 1.5, 0.5, -0.5);
  vec4 x = step (needed, rank.xxxx), y = step (needed, rank.yyyy), z = step (needed, rank.zzzz);
  vec4 hash = hash_lattice (cell.z + z, cell.y + y, cell.x + x);

  vec4 skew = vec4 (0.0, 1.0, 2.0, 3.0) / 6.0;
  x = inside.x - x + skew;
  y = inside.y - y + skew;
  z = inside.z - z + skew;

  // Multiples of irrational numbers, modulo 1, spread the gradients evenly over a cube.
  vec4 slope_x = fract (hash * 0.8191725) - 0.5;
  vec4 slope_y = fract (hash * 0.6710436 + 0.3) - 0.5;
  vec4 slope_z = fract (hash * 0.5497005 + 0.6) - 0.5;
  vec4 ramp = (slope_x * x + slope_y * y + slope_z * z) *
      inversesqrt (slope_x * slope_x + slope_y * slope_y + slope_z * slope_z);

  vec4 fade = max (0.5 - x * x - y * y - z * z, 0.0);
  fade *= fade;
  return 105.0 * dot (fade * fade, ramp);
}
