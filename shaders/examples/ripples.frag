// A Shadertoy shader: rings spread over the video, from the middle or from the mouse.
//
//   fragment-location=ripples.frag

void mainImage (out vec4 fragColor, in vec2 fragCoord)
{
  vec2 source = iMouse.xy == vec2 (0.0) ? 0.5 * iResolution.xy : iMouse.xy;
  vec2 away = (fragCoord - source) / iResolution.y;
  float reach = length (away);
  float wave = sin (50.0 * reach - 6.0 * iTime) * exp (-2.5 * reach);

  vec2 bent = fragCoord + 0.012 * iResolution.y * wave * away / (reach + 0.05);
  fragColor = texture (iChannel0, bent / iResolution.xy) * (1.0 + 0.15 * wave);
}
