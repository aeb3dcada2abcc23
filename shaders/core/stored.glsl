uniform sampler2D texels;
uniform vec4 mapping;
// The picture may fill only a corner of the texture.
uniform vec4 bounds;

vec4 effect (vec2 p)
{
  return texture2D (texels, clamp (p * mapping.xy + mapping.zw, bounds.xy, bounds.zw));
}
