// Picks one component's sample out of a plane, into red.

// The texel is the one that the fragment lies in; see anchor.h.
const int ANCHORED = 0;
uniform vec3 component; // pixels to a sample, stride and offset
uniform vec2 texel;     // pixels and samples to a texel
uniform vec4 channel_order;

vec4 plane (vec2 p);

vec4 effect (vec2 p)
{
  float index = floor (p.x / component.x) * component.y + component.z;
  float column = floor (index / texel.y);
  vec4 chosen = vec4 (equal (channel_order, vec4 (index - column * texel.y)));

  p.x = ANCHORED == 1 ? glfx_point.x : (column + 0.5) * texel.x;
  return vec4 (dot (plane (p), chosen), 0.0, 0.0, 0.0);
}
