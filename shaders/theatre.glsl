vec4 effect (vec2 p, vec4 subject, vec4 background, vec4 shadow, vec4 light)
{
  vec4 scene = subject + background * shadow * (1.0 - subject.a);

  return vec4 (scene.rgb + light.rgb * scene.a, scene.a);
}
