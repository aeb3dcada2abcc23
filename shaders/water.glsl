// Below the shore, shows the picture above it mirrored, bent by the waves and tinted by depth.

uniform float level, ripple;

vec4 source (vec2 p);

const vec3 DEEP = vec3 (0.02, 0.06, 0.12);
const vec3 SHALLOW_TINT = vec3 (0.88, 0.9, 0.96);

vec4 effect (vec2 p, vec4 colour, vec4 waves)
{
  float shore = level * frame_size.y;
  float depth = max (p.y - shore, 0.0) / max (frame_size.y - shore, 1.0);
  vec3 wave = (waves.rgb - 0.5) / 0.3;
  vec2 bend = wave.xy * vec2 (1.0, 1.5) / pixel_shape * (ripple * (0.25 + 1.25 * depth));
  float y = 2.0 * shore - p.y + bend.y;

  // Low in the frame, the mirrored point may lie above the top edge, so it is folded back there. It
  // never lies below the shore.
  vec4 mirrored = source (vec2 (p.x + bend.x, min (abs (y), shore - 0.5)));
  vec3 water = mix (mirrored.rgb * SHALLOW_TINT, DEEP * mirrored.a, 0.12 + 0.38 * depth);

  // What is near white was far brighter than the video could hold, and so is its reflection.
  water = mix (water, mirrored.rgb, smoothstep (0.6, 1.0, luma (straight (mirrored).rgb)));
  water *= 1.0 + 0.14 * min (ripple / 6.0, 1.0) * wave.z;

  // The waves lap at the shore.
  float shallows = 1.0 + ripple * max (0.8 + 0.6 * wave.x, 0.0);
  return mix (colour, vec4 (water, mirrored.a), clamp ((p.y - shore + 0.5) / shallows, 0.0, 1.0));
}
