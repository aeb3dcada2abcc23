// A Gaussian along the row, for the four samples of a texel at once.

const int MAX_WORDS = 1;
uniform vec3 run; // a texel's width, how many to read on each side, and the gains' own gain
// For samples 0 to 3 lanes apart, and what takes those on to the next texel.
uniform vec4 weights, gains;
uniform vec4 totals;

vec4 source (vec2 p);

vec4 weigh (vec4 texel, vec4 near, vec4 far)
{
  return texel.x * vec4 (far.x, near.wzy) + texel.y * vec4 (far.yx, near.wz) +
      texel.z * vec4 (far.zyx, near.w) + texel.w * far.wzyx;
}

vec4 effect (vec2 p)
{
  vec4 near = weights.xwzy, far = weights, gain = gains;
  vec4 sum = weigh (source (p), near, far);

  for (int i = 1; i <= MAX_WORDS; i++) {
    vec2 away = vec2 (float (i) * run.x, 0.0);

    near = far;
    far *= gain;
    gain *= run.z;
    sum += weigh (source (p + away), near, far) + weigh (source (p - away).wzyx, near, far).wzyx;
    if (float (i) >= run.y)
      break;
  }
  return sum / totals;
}
