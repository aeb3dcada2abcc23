#include "render/colourspace.h"

#include <math.h>

/* Reference white, as a fraction of the brightest that PQ and HLG show: 10,000 and 1,000 nits. */
#define PQ_WHITE 0.0203
#define HLG_WHITE 0.203
/* The gamma of an SDR display (ITU-R BT.1886), and of an HLG one of 1,000 nits (BT.2100). */
#define SDR_GAMMA 2.4
#define HLG_GAMMA 1.2

typedef struct {
  gdouble x, y, z;
} Vector;

GlfxColourSpace
glfx_colour_space_of (const GstVideoInfo *info)
{
  return (GlfxColourSpace){ info->colorimetry.transfer, info->colorimetry.primaries };
}

gboolean
glfx_colour_space_is_hdr (GlfxColourSpace space)
{
  return space.transfer == GST_VIDEO_TRANSFER_SMPTE2084 ||
      space.transfer == GST_VIDEO_TRANSFER_ARIB_STD_B67;
}

/* Only wide gamuts are told apart from BT.709. HDR that names no primaries is BT.2020. */
static GstVideoColorPrimaries
get_gamut (GlfxColourSpace space)
{
  switch (space.primaries) {
    case GST_VIDEO_COLOR_PRIMARIES_BT2020:
    case GST_VIDEO_COLOR_PRIMARIES_ADOBERGB:
      return space.primaries;
    case GST_VIDEO_COLOR_PRIMARIES_SMPTERP431:
    case GST_VIDEO_COLOR_PRIMARIES_SMPTEEG432:
      return GST_VIDEO_COLOR_PRIMARIES_SMPTEEG432;
    case GST_VIDEO_COLOR_PRIMARIES_UNKNOWN:
      return glfx_colour_space_is_hdr (space) ? GST_VIDEO_COLOR_PRIMARIES_BT2020
                                              : GST_VIDEO_COLOR_PRIMARIES_BT709;
    default:
      return GST_VIDEO_COLOR_PRIMARIES_BT709;
  }
}

gboolean
glfx_colour_space_is_alike (GlfxColourSpace a, GlfxColourSpace b)
{
  return get_gamut (a) == get_gamut (b) &&
      (a.transfer == b.transfer || !(glfx_colour_space_is_hdr (a) || glfx_colour_space_is_hdr (b)));
}

static gdouble
determinant (Vector a, Vector b, Vector c)
{
  return a.x * (b.y * c.z - b.z * c.y) - a.y * (b.x * c.z - b.z * c.x) +
      a.z * (b.x * c.y - b.y * c.x);
}

/* How much of one of three @primaries there is in @colour, by Cramer's rule. */
static gdouble
find_amount (const Vector primaries[3], guint which, Vector colour)
{
  return determinant (colour, primaries[(which + 1) % 3], primaries[(which + 2) % 3]) /
      determinant (primaries[0], primaries[1], primaries[2]);
}

static Vector
from_chromaticity (gdouble x, gdouble y, gdouble scale)
{
  return (Vector){ scale * x, scale * y, scale * (1 - x - y) };
}

/* The CIE XYZ of full red, green and blue, which add up to white of luminance 1. */
static void
get_primaries (GlfxColourSpace space, Vector primaries[3])
{
  const GstVideoColorPrimariesInfo *info = gst_video_color_primaries_get_info (get_gamut (space));
  const Vector white = from_chromaticity (info->Wx, info->Wy, 1 / info->Wy);
  const Vector hues[] = { from_chromaticity (info->Rx, info->Ry, 1),
    from_chromaticity (info->Gx, info->Gy, 1), from_chromaticity (info->Bx, info->By, 1) };

  for (guint c = 0; c < 3; c++)
    primaries[c] = from_chromaticity (hues[c].x, hues[c].y, find_amount (hues, c, white));
}

void
glfx_colour_space_get_matrix (GlfxColourSpace from, GlfxColourSpace to, gfloat matrix[3 * 3])
{
  Vector given[3], wanted[3];

  get_primaries (from, given);
  get_primaries (to, wanted);
  for (guint i = 0; i < 3 * 3; i++)
    matrix[i] = find_amount (wanted, i % 3, given[i / 3]);
}

/* @light is 1 at reference white. HLG encodes the scene's light, which its display then raises to a
 * power by the pixel's @luminance. */
static gdouble
encode (GlfxColourSpace space, gdouble light, gdouble luminance)
{
  if (space.transfer == GST_VIDEO_TRANSFER_SMPTE2084)
    return gst_video_transfer_function_encode (space.transfer, light * PQ_WHITE);
  if (space.transfer == GST_VIDEO_TRANSFER_ARIB_STD_B67)
    return gst_video_transfer_function_encode (space.transfer,
        light * HLG_WHITE * pow (MAX (luminance * HLG_WHITE, 1e-9), 1 / HLG_GAMMA - 1));
  return pow (light, 1 / SDR_GAMMA);
}

void
glfx_colour_space_adopt (GlfxColourSpace space, gfloat rgb[3])
{
  gfloat matrix[3 * 3];
  gdouble light[3] = { 0 };

  if (glfx_colour_space_is_alike (space, GLFX_BT709))
    return;

  glfx_colour_space_get_matrix (GLFX_BT709, space, matrix);
  for (guint i = 0; i < 3 * 3; i++)
    light[i % 3] += matrix[i] * pow (rgb[i / 3], SDR_GAMMA);
  for (guint c = 0; c < 3; c++)
    rgb[c] =
        encode (space, MAX (light[c], 0), 0.2627 * light[0] + 0.678 * light[1] + 0.0593 * light[2]);
}
