// Clipping Y'CbCr component by component turns a burnt-out highlight yellow. This instead moves a
// colour toward the one that a display would show, and only as far as its codes need.

// Its columns are the gains of red, green and blue, and the offsets.
uniform mat4 encoding;

vec3 encode (vec3 rgb)
{
  return (encoding * vec4 (rgb, 1.0)).xyz;
}

vec4 effect (vec2 p, vec4 colour)
{
  vec3 shown = clamp (colour.rgb, 0.0, 1.0);
  vec3 codes = encode (colour.rgb);
  vec3 shares = max (codes - 1.0, -codes) / max (abs (codes - encode (shown)), 0.01);

  return vec4 (mix (colour.rgb, shown, clamp (max (shares.x, max (shares.y, shares.z)), 0.0, 1.0)),
      colour.a);
}
