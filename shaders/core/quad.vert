attribute vec2 a_texcoord;
uniform vec4 glfx_rect;
varying vec2 glfx_point;

void main ()
{
#ifdef GLFX_RELAY
  // Passes uniforms on as varyings; see splice.h.
  GLFX_RELAY
#endif
  gl_Position = vec4 (a_texcoord * 2.0 - 1.0, 0.0, 1.0);
  glfx_point = mix (glfx_rect.xy, glfx_rect.zw, a_texcoord);
}
