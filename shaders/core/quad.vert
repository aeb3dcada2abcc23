attribute vec2 corner;
uniform vec4 glfx_rect;
varying vec2 glfx_point;

void main ()
{
  gl_Position = vec4 (corner * 2.0 - 1.0, 0.0, 1.0);
  glfx_point = mix (glfx_rect.xy, glfx_rect.zw, corner);
}
