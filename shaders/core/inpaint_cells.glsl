// The mean of a cell of four by four pixels, times its weight, and that weight as the alpha.

const int TRANSPARENCY = 0; // takes the mean of 1 - alpha, in place of the colour

vec4 source (vec2 p);
vec4 hole (vec2 p);

// A cell whose brightness varies by this much, such as one with a letter in it, counts a quarter.
const float DEVIATION = 0.02;

vec4 effect (vec2 p)
{
  vec2 first = floor (p / 4.0) * 4.0 + 0.5;
  vec4 sum = vec4 (0.0);
  float squares = 0.0, covered = 0.0;

  for (int y = 0; y < 4; y++) {
    for (int x = 0; x < 4; x++) {
      vec2 at = clamp (first + vec2 (x, y), vec2 (0.5), frame_size - 0.5);
      vec4 colour = source (at);

      sum += colour / 16.0;
      squares += colour.g * colour.g / 16.0;
      covered += hole (at).a;
    }
  }

  float flatness = 1.0 / (1.0 + max (squares - sum.g * sum.g, 0.0) / (DEVIATION * DEVIATION));
  vec3 mean = TRANSPARENCY == 1 ? vec3 (1.0 - sum.a) : sum.rgb;
  return covered > 0.0 ? vec4 (0.0) : vec4 (mean, 1.0) * max (flatness * flatness, 0.004);
}
