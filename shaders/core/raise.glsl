// The smallest half float that is not subnormal.
const float LEAST_HALF = 1.0 / 16384.0;

// Raises a colour by less than half a step of a half float. The colour under LEAST_ALPHA would keep
// four bits on some GPUs and none on others, so it is dropped on all.
vec4 effect (vec2 p, vec4 colour)
{
  return all (lessThan (abs (colour), vec4 (LEAST_HALF))) ? vec4 (0.0) : colour * (1.0 + 1.0 / 8192.0);
}
