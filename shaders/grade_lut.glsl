// One table of a .cube file, on straight colours. grade.c describes how its points are laid out.

const int LATTICE_TABLE = 1;
uniform float size, columns;
uniform vec3 domain_min, domain_max;
// The input is clamped to these. Where they lie beyond the domain, the outer cells are
// extrapolated.
uniform vec3 lowest, highest;

vec4 table (vec2 p);

vec2 column_and_row (float index)
{
  float row = floor ((index + 0.5) / columns);

  return vec2 (index - row * columns, row);
}

vec3 on_curves (float index)
{
  return table (column_and_row (index) + 0.5).rgb;
}

vec3 on_lattice (vec3 index)
{
  return table (column_and_row (index.b) * size + index.rg + 0.5).rgb;
}

vec3 look_up_curves (vec3 cell, vec3 inside)
{
  vec3 next = cell + 1.0;

  return mix (vec3 (on_curves (cell.r).r, on_curves (cell.g).g, on_curves (cell.b).b),
      vec3 (on_curves (next.r).r, on_curves (next.g).g, on_curves (next.b).b), inside);
}

// Tetrahedral interpolation. The four points lie on a path between opposite corners of the cell,
// which goes along the axis of the largest fraction first.
vec3 look_up_lattice (vec3 cell, vec3 inside)
{
  vec3 ahead = vec3 (inside.r >= inside.g, inside.g >= inside.b, inside.b > inside.r);
  vec3 first = ahead * (1.0 - ahead.brg);
  vec3 last = (1.0 - ahead) * ahead.brg;
  float most = dot (inside, first), least = dot (inside, last);
  float middle = dot (inside, 1.0 - first - last);

  return (1.0 - most) * on_lattice (cell) + (most - middle) * on_lattice (cell + first) +
      (middle - least) * on_lattice (cell + 1.0 - last) + least * on_lattice (cell + 1.0);
}

vec4 effect (vec2 p, vec4 colour)
{
  vec3 at = (clamp (colour.rgb, lowest, highest) - domain_min) / (domain_max - domain_min);

  at *= size - 1.0;
  vec3 cell = clamp (floor (at), 0.0, size - 2.0);

  return vec4 (LATTICE_TABLE == 1 ? look_up_lattice (cell, at - cell)
                                  : look_up_curves (cell, at - cell), colour.a);
}
