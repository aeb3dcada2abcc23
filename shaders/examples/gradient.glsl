// A modifier: shades the picture from one colour at the top to another at the bottom.
//
//   modifier-location=gradient.glsl uniforms="top=<1,0.6,0.2>,bottom=<0.2,0.4,1>"

uniform vec3 top, bottom;

gl_FragColor.rgb *= mix (top, bottom, v_texcoord.y);
