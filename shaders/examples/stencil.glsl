// A modifier with three textures: the video is printed on paper where a stencil is white.
// Each image is a file or, in glfxbin, a @layer.
//
//   modifier-location=stencil.glsl uniforms="paper=paper.png,stencil=stencil.png"

uniform sampler2D paper, stencil;

vec3 ink = mix (vec3 (1.0), gl_FragColor.rgb, texture2D (stencil, v_texcoord).g);
gl_FragColor.rgb = ink * texture2D (paper, v_texcoord).rgb;
