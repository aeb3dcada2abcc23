// As never_zero.glsl.
vec4 effect (vec2 p, vec4 weight)
{
  return weight + 0.0001;
}
