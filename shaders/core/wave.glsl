uniform vec3 wave; // size, frequency and drift

// At a frequency of 1, this many ripples or so span the frame's height.
const float RIPPLES = 4.0;

vec4 source (vec2 p);

vec4 effect (vec2 p)
{
  vec3 at = vec3 (p * pixel_shape / frame_size.y * RIPPLES * wave.y, wave.z);
  vec2 shift = vec2 (simplex (at), simplex (at + vec3 (37.3, 91.7, 53.1)));

  return source (p + shift * wave.x * frame_size);
}
