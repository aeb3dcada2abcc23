// The picture inside `rect`, which is its left, top, right and bottom, and the bars outside.

uniform vec4 rect;

vec4 effect (vec2 p, vec4 picture, vec4 bars)
{
  return all (greaterThanEqual (vec4 (p, rect.zw), vec4 (rect.xy, p))) ? picture : bars;
}
