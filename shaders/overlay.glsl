// The card over its shadow, and both over the picture.

uniform vec4 shadow_colour;

vec4 effect (vec2 p, vec4 colour, vec4 card, vec4 cast_shadow)
{
  vec4 shade = shadow_colour * cast_shadow.a;

  return card + (1.0 - card.a) * (shade + (1.0 - shade.a) * colour);
}
