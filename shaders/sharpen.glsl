// An unsharp mask on luma. Taking `threshold` off the detail (coring) leaves noise as it is.

uniform float amount, threshold;

vec4 effect (vec2 p, vec4 colour, vec4 blurred)
{
  float detail = luma (straight (colour).rgb - straight (blurred).rgb);

  detail -= clamp (detail, -threshold, threshold);
  return vec4 (colour.rgb + amount * detail * colour.a, colour.a);
}
