// One axis of the shadow's blur, which widens with the distance from the light. The pass along x
// also magnifies the silhouette and moves it.

const int MAX_SAMPLES = 5;
uniform vec2 centre, shadow;
uniform float radius, quality;
uniform bool dither;
uniform vec2 axis;
uniform float magnification, cell;

vec4 silhouette (vec2 p);

vec4 effect (vec2 p)
{
  vec2 light = centre * frame_size;
  vec2 screen = frame_size * pixel_shape;
  float reach = min (2.0 * length ((p - light) * pixel_shape) / max (screen.x, screen.y), 1.0);
  vec2 spacing = axis / pixel_shape * (2.0 * radius * reach / (quality * magnification));
  // Each axis has its own noise.
  float jitter = dither ? grain ((p * axis.x + p.yx * axis.y) / cell) : 0.5;
  vec2 fall = axis.x * shadow * min (screen.x, screen.y) / pixel_shape;
  vec2 first = light + (p - fall - light) / magnification + spacing * (jitter - 0.5 * quality);
  // The pass along y reads a little to each side in turn. That averages the dither of the pass
  // along x, which would otherwise form a moire pattern with this one's.
  float aside = dither ? min (0.25 * spacing.y, 0.5 * cell) : 0.0;
  float sum = 0.0;

  for (int k = 0; k < MAX_SAMPLES; k++) {
    if (float (k) >= quality)
      break;
    sum += silhouette (first + spacing * float (k) + vec2 (aside, 0.0)).a;
    aside = -aside;
  }
  return vec4 (sum / quality);
}
