// Contrast, saturation and temperature. All are linear maps, so they work on premultiplied colours.

uniform float contrast, saturation, temperature;

vec4 effect (vec2 p, vec4 colour)
{
  vec3 rgb = mix (vec3 (0.5 * colour.a), colour.rgb, contrast);
  vec3 warmth = 1.0 + temperature * vec3 (0.2, 0.0, -0.25);

  rgb = mix (vec3 (luma (rgb)), rgb, saturation);
  return vec4 (rgb * warmth / luma (warmth), colour.a);
}
