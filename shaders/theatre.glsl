// Lays the subject on the shadowed background, and lights both. Ordinary video, which has no
// subject, takes the place of the background.

uniform int light_blend;
uniform float white;

const int ADD = 1;
// A light of 1 multiplies the darkest tones by 1 + GAIN.
const float GAIN = 4.0;

vec4 effect (vec2 p, vec4 subject, vec4 ordinary, vec4 background, vec4 shadow, vec4 light)
{
  vec4 scene = subject + (ordinary + background * (1.0 - ordinary.a)) * shadow * (1.0 - subject.a);
  // With light-blend=multiply, a tone t becomes (t + lift) / (1 + lift), so black stays black and
  // nothing passes white.
  vec3 tone = clamp (straight (scene).rgb / white, 0.0, 1.0), lift = GAIN * light.rgb * tone;
  vec3 gained = light_blend == ADD ? light.rgb : lift * (1.0 - tone) / (1.0 + lift);

  return vec4 (scene.rgb + gained * white * scene.a, scene.a);
}
