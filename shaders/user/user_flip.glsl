vec4 source (vec2 p);

uniform float rows;

vec4 effect (vec2 p)
{
  return source (vec2 (p.x, rows - p.y));
}
