// Enlarges rows by a quadratic B-spline, which leaves no kinks.

uniform float height;

vec4 rows (vec2 p);

vec4 effect (vec2 p)
{
  float row = floor (p.y / height) + 0.5, off = p.y / height - row;
  vec4 middle = rows (vec2 (p.x, row * height));
  vec2 shares = vec2 (0.5 - off, 0.5 + off);

  shares *= 0.5 * shares;
  return middle + shares.x * (rows (vec2 (p.x, (row - 1.0) * height)) - middle) +
      shares.y * (rows (vec2 (p.x, (row + 1.0) * height)) - middle);
}
