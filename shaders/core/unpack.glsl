// Picks one component's sample out of a plane, into red.

uniform vec3 component; // pixels to a sample, stride and offset
uniform vec2 texel;     // pixels and samples to a texel
uniform vec4 channel_order;

vec4 plane (vec2 p);

vec4 effect (vec2 p)
{
  float index = floor (p.x / component.x) * component.y + component.z;
  float column = floor (index / texel.y);
  vec4 chosen = vec4 (equal (channel_order, vec4 (index - column * texel.y)));

  return vec4 (dot (plane (vec2 ((column + 0.5) * texel.x, p.y)), chosen), 0.0, 0.0, 0.0);
}
