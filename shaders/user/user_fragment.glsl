uniform sampler2D tex;
varying vec2 v_texcoord;

// header modifier here

void main ()
{
  gl_FragColor = texture2D (tex, v_texcoord);
  // body modifier here
}
