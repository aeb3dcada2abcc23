attribute vec4 a_position;
attribute vec2 a_texcoord;
varying vec2 v_texcoord;

// header modifier here

void main ()
{
  gl_Position = a_position;
  v_texcoord = a_texcoord;
  // body modifier here
}
