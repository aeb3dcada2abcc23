#include "reference.h"

#include <gst/video/video.h>
#include <math.h>

#include "coverage.h"

/* A smooth blur is an integral, taken here at this many points a pixel. */
#define DENSITY 2

/* Any property that is a number, a switch or a colour. */
static gdouble
number (GstElement *effect, const gchar *name)
{
  g_auto (GValue) value = G_VALUE_INIT;
  g_auto (GValue) converted = G_VALUE_INIT;

  g_object_get_property (G_OBJECT (effect), name, &value);
  if (G_VALUE_HOLDS_BOOLEAN (&value))
    return g_value_get_boolean (&value);
  g_assert_true (g_value_transform (&value, g_value_init (&converted, G_TYPE_DOUBLE)));
  return g_value_get_double (&converted);
}

static gint
mirror (gint i, gint size)
{
  gint folded = (i < 0 ? -1 - i : i) % (2 * size);

  return folded < size ? folded : 2 * size - 1 - folded;
}

/* Blurs along the rows and transposes, so that doing it twice covers both axes. */
static Picture *
gaussian_pass (const Picture *input, gdouble sigma)
{
  Picture *output = picture_new (input->height, input->width);
  gint reach = ceil (4 * sigma);

  for (gint x = 0; x < input->width; x++) {
    gfloat *weights = g_new0 (gfloat, input->width);
    gint first = MAX (x - reach, 0), last = MIN (x + reach, input->width - 1);
    gfloat total = 0;

    for (gint offset = -reach; offset <= reach; offset++) {
      gfloat weight = offset ? exp (-offset * offset / (2 * sigma * sigma)) : 1;

      weights[mirror (x + offset, input->width)] += weight;
      total += weight;
    }
    for (gint y = 0; y < input->height; y++) {
      Pixel sum = { 0 };

      for (gint i = first; i <= last; i++)
        sum += *picture_at (input, i, y) * weights[i];
      *picture_at (output, y, x) = sum / total;
    }
    g_free (weights);
  }
  return output;
}

Picture *
reference_gaussian (const Picture *input, gdouble sigma_x, gdouble sigma_y)
{
  g_autoptr (Picture) across = gaussian_pass (input, sigma_x);

  return gaussian_pass (across, sigma_y);
}

Picture *
reference_covered_gaussian (const Picture *input, gdouble sigma, const Picture *coverage)
{
  g_autoptr (Picture) fed = picture_apply (picture_copy (input), pixel_weight);

  FOR_EACH_PIXEL (fed, x, y)
    *picture_at (fed, x, y) *= (*picture_at (coverage, x, y))[0];

  g_autoptr (Picture) blurred = reference_gaussian (fed, sigma, sigma);
  g_autoptr (Picture) weights = reference_gaussian (coverage, sigma, sigma);

  FOR_EACH_PIXEL (blurred, x, y)
    *picture_at (blurred, x, y) /= MAX ((*picture_at (weights, x, y))[0], FLT_MIN);
  return coverage_mix (input, picture_apply (blurred, pixel_unweight), coverage);
}

static gdouble
sinc (gdouble x)
{
  return x == 0 ? 1 : sin (G_PI * x) / (G_PI * x);
}

/* Scales the rows and transposes, like gaussian_pass(). */
static Picture *
lanczos_pass (const Picture *input, gint width)
{
  const gdouble step = (gdouble) input->width / width, lobe = MAX (step, 1);
  Picture *output = picture_new (input->height, width);

  FOR_EACH_PIXEL (output, y, x) {
    const gdouble centre = (x + 0.5) * step - 0.5;
    Pixel sum = { 0 };
    gfloat total = 0;

    for (gint i = ceil (centre - 3 * lobe); i <= centre + 3 * lobe; i++) {
      const gfloat weight = sinc ((i - centre) / lobe) * sinc ((i - centre) / lobe / 3);

      sum += *picture_at (input, CLAMP (i, 0, input->width - 1), y) * weight;
      total += weight;
    }
    *picture_at (output, y, x) = sum / total;
  }
  return output;
}

Picture *
reference_scale (const Picture *input, gint width, gint height)
{
  g_autoptr (Picture) across = lanczos_pass (input, width);

  return lanczos_pass (across, height);
}

/* Adds one of `count` equal samples to each pixel p: the input at scale x p + (dx, dy). */
static void
add_sample (Picture *sum, const Picture *input, gint count, gdouble scale, gdouble dx, gdouble dy)
{
  gfloat weight = 1.0 / count;

  FOR_EACH_PIXEL (sum, x, y)
    *picture_at (sum, x, y) +=
        picture_sample (input, scale * (x + 0.5) + dx, scale * (y + 0.5) + dy) * weight;
}

static Picture *
blur (GstElement *effect, const Picture *input, gdouble aspect)
{
  gdouble radius = number (effect, "radius");
  gint steps = number (effect, "quality"), directions = number (effect, "directions");

  if (steps == 0 && directions == 0)
    return reference_gaussian (input, radius / 2 / aspect, radius / 2);

  steps = steps ? steps : 8;
  directions = directions ? directions : 16;

  Picture *sum = picture_new (input->width, input->height);
  gint count = 1 + steps * directions;

  add_sample (sum, input, count, 1, 0, 0);
  for (gint j = 0; j < directions; j++) {
    for (gint k = 1; k <= steps; k++) {
      gdouble angle = 2 * G_PI * j / directions, distance = radius * k / steps;

      add_sample (sum, input, count, 1, distance * cos (angle) / aspect, distance * sin (angle));
    }
  }
  return sum;
}

static Picture *
motion_blur (GstElement *effect, const Picture *input, gdouble aspect)
{
  gdouble length = number (effect, "length"), angle = number (effect, "angle") * G_PI / 180;
  gboolean centred = number (effect, "centred");
  gint quality = number (effect, "quality");
  gint count = quality ? quality : 16 + DENSITY * length;
  gdouble phase = centred || quality == 0 ? 0.5 : 0;
  Picture *sum = picture_new (input->width, input->height);

  for (gint k = 0; k < count; k++) {
    gdouble distance = length * ((k + phase) / count - (centred ? 0.5 : 0));

    add_sample (sum, input, count, 1, distance * cos (angle) / aspect, distance * sin (angle));
  }
  return sum;
}

static Picture *
radial_blur (GstElement *effect, const Picture *input, gdouble aspect)
{
  gdouble x = number (effect, "centre-x") * input->width;
  gdouble y = number (effect, "centre-y") * input->height;
  gdouble farthest = hypot (MAX (x, input->width - x), MAX (y, input->height - y));
  gint quality = number (effect, "quality");
  gdouble strength = MIN (number (effect, "strength"), quality ? 1 : 255.0 / 256);
  gint count = quality ? quality : 16 + DENSITY * farthest * strength;
  gdouble phase = quality ? 0 : 0.5;
  Picture *sum = picture_new (input->width, input->height);

  for (gint k = 0; k < count; k++) {
    gdouble scale = 1 - strength + strength * (k + phase) / count;

    add_sample (sum, input, count, scale, x * (1 - scale), y * (1 - scale));
  }
  return sum;
}

/* Averages blocks along the rows and transposes, like gaussian_pass(). */
static Picture *
block_pass (const Picture *input, gdouble size)
{
  Picture *output = picture_new (input->height, input->width);

  for (gint y = 0; y < input->height; y++) {
    for (gint start = 0, end = 0; start < input->width; start = end) {
      Pixel sum = { 0 };

      while (end < input->width && floor ((end + 0.5) / size) == floor ((start + 0.5) / size))
        sum += *picture_at (input, end++, y);
      for (gint x = start; x < end; x++)
        *picture_at (output, y, x) = sum / (gfloat) (end - start);
    }
  }
  return output;
}

static gboolean
samples_points (GstElement *effect)
{
  g_auto (GValue) value = G_VALUE_INIT;

  g_object_get_property (G_OBJECT (effect), "sample", &value);

  g_autofree gchar *nick = gst_value_serialize (&value);
  return g_str_equal (nick, "point");
}

static Picture *
pixelate (GstElement *effect, const Picture *input, gdouble aspect)
{
  gdouble height = number (effect, "size"), width = height / aspect;

  if (height <= 1)
    return picture_copy (input);

  if (!samples_points (effect)) {
    g_autoptr (Picture) across = block_pass (input, width);

    return block_pass (across, height);
  }

  Picture *output = picture_new (input->width, input->height);

  FOR_EACH_PIXEL (output, x, y)
    *picture_at (output, x, y) = picture_sample (
        input, round ((x + 0.5) / width) * width, round ((y + 0.5) / height) * height);
  return output;
}

static Picture *
filter (GstElement *effect, const Picture *weighted, gdouble aspect)
{
  static const struct {
    const gchar *name;
    Picture *(*formula) (GstElement *, const Picture *, gdouble);
  } formulas[] = {
    { "glfxblur", blur },
    { "glfxmotionblur", motion_blur },
    { "glfxradialblur", radial_blur },
    { "glfxpixelate", pixelate },
  };
  const gchar *name = GST_OBJECT_NAME (gst_element_get_factory (effect));

  for (gsize i = 0; i < G_N_ELEMENTS (formulas); i++)
    if (g_str_equal (name, formulas[i].name))
      return formulas[i].formula (effect, weighted, aspect);
  g_error ("no formula for %s", name);
}

Pixel
pixel_to_linear (Pixel pixel)
{
  for (gint c = 0; c < ALPHA; c++)
    pixel[c] = gst_video_transfer_function_decode (GST_VIDEO_TRANSFER_SRGB, pixel[c]);
  return pixel;
}

Pixel
pixel_from_linear (Pixel pixel)
{
  for (gint c = 0; c < ALPHA; c++)
    pixel[c] = gst_video_transfer_function_encode (GST_VIDEO_TRANSFER_SRGB, pixel[c]);
  return pixel;
}

Picture *
reference_render (GstElement *effect, const Picture *input, gdouble aspect)
{
  gboolean linear = g_object_class_find_property (G_OBJECT_GET_CLASS (effect), "linear-light") &&
      number (effect, "linear-light");
  Pixel tint = pixel_from_argb (number (effect, "tint"));
  gfloat mix = number (effect, "mix") * number (effect, "enabled");
  g_autoptr (Picture) source = picture_copy (input);

  if (linear)
    picture_apply (source, pixel_to_linear);

  Picture *output = filter (effect, picture_apply (source, pixel_weight), aspect);

  picture_apply (output, pixel_unweight);
  if (linear)
    picture_apply (output, pixel_from_linear);

  FOR_EACH_PIXEL (output, x, y) {
    Pixel before = pixel_weight (*picture_at (input, x, y));
    Pixel after = pixel_weight (*picture_at (output, x, y) * tint);

    *picture_at (output, x, y) = pixel_unweight (before + (after - before) * mix);
  }
  return output;
}

Picture *
reference_of (const gchar *effect, const Picture *input)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GstElement) model = gst_parse_launch (effect, &error);

  g_assert_no_error (error);
  return reference_render (model, input, 1);
}

const gchar *const blend_names[N_BLENDS] = { "over", "add", "multiply", "screen" };

Pixel
pixel_blend (Pixel below, Pixel above, Blend blend)
{
  const Pixel results[] = { above, below + above, below * above, 1 - (1 - below) * (1 - above) };
  Pixel laid = results[blend];

  laid[ALPHA] = above[ALPHA];
  return pixel_unweight (pixel_weight (laid) + pixel_weight (below) * (1 - above[ALPHA]));
}
