// A whole fragment shader, which runs in glshader too: Sobel's edge detector.
//
//   fragment-location=edges.frag

#version 100
precision highp float;

uniform sampler2D tex;
uniform float width;
uniform float height;
varying vec2 v_texcoord;

float brightness (float x, float y)
{
  vec3 colour = texture2D (tex, v_texcoord + vec2 (x / width, y / height)).rgb;
  return dot (colour, vec3 (0.2126, 0.7152, 0.0722));
}

void main ()
{
  vec2 slope = vec2 (0.0);

  for (int i = -1; i <= 1; i++) {
    float side = float (i);
    float weight = 2.0 - abs (side);

    slope.x += weight * (brightness (1.0, side) - brightness (-1.0, side));
    slope.y += weight * (brightness (side, 1.0) - brightness (side, -1.0));
  }
  gl_FragColor = vec4 (vec3 (length (slope)), 1.0);
}
