// A modifier: turns HDR in BT.2020 into ordinary BT.709. glfx-render uses it for pictures.
//
//   modifier-location=tonemap.glsl uniforms="hlg=false"

uniform bool hlg;

// Both give light in which 1 is reference white, 203 nits.
vec3 from_pq (vec3 value)
{
  vec3 p = pow (value, vec3 (1.0 / 78.84375));

  return pow (max (p - 0.8359375, 0.0) / (18.8515625 - 18.6875 * p), vec3 (1.0 / 0.1593017578)) * 10000.0 / 203.0;
}

vec3 from_hlg (vec3 value)
{
  vec3 scene = mix (value * value / 3.0, (exp ((value - 0.55991073) / 0.17883277) + 0.28466892) / 12.0,
      step (0.5, value));

  return scene * pow (max (dot (scene, vec3 (0.2627, 0.678, 0.0593)), 1e-9), 0.2) * 1000.0 / 203.0;
}

#pragma body
const float KNEE = 0.6;
const mat3 TO_BT709 = mat3 (1.6605, -0.1246, -0.0182, -0.5876, 1.1329, -0.1006, -0.0728, -0.0083, 1.1187);

vec3 value = clamp (gl_FragColor.rgb, 0.0, 1.0);
vec3 light = max (TO_BT709 * (hlg ? from_hlg (value) : from_pq (value)), 0.0);

// Above the knee, the brightest channel bends toward white and the others keep their ratios.
float peak = max (max (light.r, light.g), max (light.b, KNEE)), over = peak - KNEE;
light *= (KNEE + over / (1.0 + over / (1.0 - KNEE))) / peak;
gl_FragColor.rgb = pow (light, vec3 (1.0 / 2.4));
