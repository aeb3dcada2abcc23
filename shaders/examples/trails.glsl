// A modifier that reads the last frame: bright things leave a fading trail.
//
//   modifier-location=trails.glsl uniforms="persistence=0.9"

uniform float persistence;

gl_FragColor = max (gl_FragColor, persistence * texture2D (previous, v_texcoord));
