// Two banks of fog: a far one with small, slow wisps, and a near one that drifts the other way.

uniform float level, density, drift;
uniform vec4 fog_colour;

// Three octaves of noise. Their frequencies are whole numbers, so the sum has the noise's period.
float billows (vec3 at)
{
  return 0.55 * simplex (at) + 0.3 * simplex (2.0 * at + 17.0) + 0.15 * simplex (4.0 * at + 43.0);
}

// The noise both lifts the bank's top and thins its body.
float opacity (float depth, float billow)
{
  float thickness = smoothstep (-0.15, 0.45, depth + 0.16 * billow) * (1.0 + 0.9 * billow);

  return 1.0 - exp (-1.3 * density * max (thickness, 0.0));
}

vec4 effect (vec2 p)
{
  vec2 at = p * pixel_shape / frame_size.y;
  float depth = at.y - level;
  float far = opacity (depth, billows (vec3 (at * vec2 (1.8, 4.5) + vec2 (drift, 0.0), drift)));
  float near = opacity (depth - 0.1,
      billows (vec3 (at * vec2 (0.9, 2.4) - vec2 (2.0 * drift, 60.0), drift)));

  return fog_colour * (near + far * (1.0 - near) * vec4 (vec3 (0.9), 1.0));
}
