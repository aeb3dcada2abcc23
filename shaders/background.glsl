// Lays the subject on a new background, with an edge that is finer than its mask's.
//
// A pixel at the edge is a mixture, colour = alpha F + (1 - alpha) B. `near` and `far` are blurred
// samples of the subject's colour F and the old background's B, so alpha is the pixel's place on
// the line between the two. That is trusted over the mask as far as F and B differ and the pixel
// lies near the line.

// The squared distance of F and B at which the colours count as much as the mask.
const float LEAST_CONTRAST = 0.01;
// How much a colour's squared distance from the line adds to that.
const float MISFIT = 8.0;

vec4 effect (vec2 p, vec4 colour, vec4 mask, vec4 near, vec4 far, vec4 behind)
{
  float known = smoothstep (0.0, 0.04, min (near.a, far.a));
  vec3 front = mix (colour.rgb, near.rgb / max (near.a, 0.001), known);
  vec3 back = mix (colour.rgb, far.rgb / max (far.a, 0.001), known);

  vec3 line = front - back, offset = colour.rgb - back;
  float contrast = dot (line, line);
  float place = clamp (dot (offset, line) / max (contrast, 1e-6), 0.0, 1.0);
  vec3 misfit = offset - place * line;
  float trust = known * contrast / (contrast + LEAST_CONTRAST + MISFIT * dot (misfit, misfit));

  // `place` is stretched a little past 0 and 1, so that the camera's noise does not make a haze.
  float alpha = mix (smoothstep (0.35, 0.75, mask.a), clamp (1.16 * place - 0.08, 0.0, 1.0), trust);
  alpha = clamp (alpha, smoothstep (0.75, 0.97, mask.a), smoothstep (0.01, 0.15, mask.a));

  // This takes B out of the pixel: Forte and Pitie's approximate foreground colour estimation.
  front += alpha * (offset - alpha * line);
  return mix (behind, vec4 (front, colour.a), alpha);
}
