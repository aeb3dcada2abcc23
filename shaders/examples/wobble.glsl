// A vertex modifier: rocks the picture's four corners, each at its own pace.
//
//   vertex-modifier-location=wobble.glsl

const float SWING = 0.08;

vec2 sway (vec2 corner)
{
  float phase = 3.0 * time + dot (corner, vec2 (1.0, 2.0));
  return SWING * vec2 (sin (phase), cos (1.3 * phase));
}

#pragma body

gl_Position.xy = (1.0 - SWING) * gl_Position.xy + sway (a_position.xy);
