// A modifier's place in a snippet. pointwise.c renames gl_FragColor, gl_FragCoord and texture2D.
vec4 tex, glfx_colour, glfx_coord;
vec2 v_texcoord;
uniform vec2 glfx_size;

vec4 glfx_read (vec4 own, vec2 at)
{
  return own;
}

// header modifier here

void glfx_modify ()
{
  // body modifier here
}

vec4 effect (vec2 glfx_p, vec4 glfx_input)
{
  tex = glfx_colour = glfx_input;
  glfx_coord = vec4 (glfx_p, 0.5, 1.0);
  v_texcoord = glfx_p / glfx_size;
  glfx_modify ();
  return glfx_colour;
}
