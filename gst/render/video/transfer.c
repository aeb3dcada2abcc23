#include "render/video/transfer.h"

#include "shaders.h"

/* The values of CURVE in transfer.glsl. */
typedef enum {
  CURVE_POWER,
  CURVE_PQ,
  CURVE_HLG,
  CURVE_LOG,
} Curve;

/* A power curve is encoded = (1 + offset) x linear ^ (1 / gamma) - offset, with a straight toe of
 * some slope below the encoded value `knee`. A log curve spans `gamma` decades. */
typedef struct {
  Curve curve;
  gfloat gamma, offset, slope, knee;
} Transfer;

static Transfer
describe (GstVideoTransferFunction function)
{
  switch (function) {
    case GST_VIDEO_TRANSFER_GAMMA10:
      return (Transfer){ CURVE_POWER, 1, 0, 1, 0 };
    case GST_VIDEO_TRANSFER_GAMMA18:
      return (Transfer){ CURVE_POWER, 1.8F, 0, 1, 0 };
    case GST_VIDEO_TRANSFER_GAMMA20:
      return (Transfer){ CURVE_POWER, 2, 0, 1, 0 };
    case GST_VIDEO_TRANSFER_GAMMA22:
    case GST_VIDEO_TRANSFER_ADOBERGB:
      return (Transfer){ CURVE_POWER, 2.2F, 0, 1, 0 };
    case GST_VIDEO_TRANSFER_GAMMA28:
      return (Transfer){ CURVE_POWER, 2.8F, 0, 1, 0 };
    case GST_VIDEO_TRANSFER_BT601:
    case GST_VIDEO_TRANSFER_BT709:
    case GST_VIDEO_TRANSFER_BT2020_10:
    case GST_VIDEO_TRANSFER_BT2020_12:
      return (Transfer){ CURVE_POWER, 1 / 0.45F, 0.0992968F, 4.5F, 0.0812429F };
    case GST_VIDEO_TRANSFER_SMPTE240M:
      return (Transfer){ CURVE_POWER, 1 / 0.45F, 0.1115722F, 4, 0.0912863F };
    case GST_VIDEO_TRANSFER_LOG100:
      return (Transfer){ CURVE_LOG, 2 };
    case GST_VIDEO_TRANSFER_LOG316:
      return (Transfer){ CURVE_LOG, 2.5F };
    case GST_VIDEO_TRANSFER_SMPTE2084:
      return (Transfer){ CURVE_PQ };
    case GST_VIDEO_TRANSFER_ARIB_STD_B67:
      return (Transfer){ CURVE_HLG };
    default: /* sRGB */
      return (Transfer){ CURVE_POWER, 2.4F, 0.055F, 12.92F, 0.04045F };
  }
}

/* Takes and returns colours with straight alpha. */
static GlfxPicture *
apply_curve (GlfxPicture *straight, Transfer transfer, gboolean to_linear)
{
  GlfxPicture *result = glfx_picture_derive (straight, glfx_transfer_glsl);

  glfx_picture_set_constant (result, "CURVE", transfer.curve);
  glfx_picture_set_constant (result, "TO_LINEAR", to_linear);
  glfx_picture_set_uniform (result, "shape",
      GLFX_FLOATS (transfer.gamma, transfer.offset, transfer.slope, transfer.knee));
  result->fixed = TRUE;
  return result;
}

static GlfxPicture *
apply_transfer (GlfxPicture *picture, gboolean to_linear)
{
  return glfx_picture_premultiply (apply_curve (glfx_picture_unpremultiply (picture),
      describe (picture->space->canvas->colours.transfer), to_linear));
}

GlfxPicture *
glfx_picture_to_linear (GlfxPicture *picture)
{
  return apply_transfer (picture, TRUE);
}

GlfxPicture *
glfx_picture_from_linear (GlfxPicture *picture)
{
  return apply_transfer (picture, FALSE);
}

/* An SDR display has a gamma of 2.4, whichever curve the camera had (ITU-R BT.1886). */
static Transfer
describe_display (GlfxColourSpace space)
{
  return glfx_colour_space_is_hdr (space) ? describe (space.transfer)
                                          : (Transfer){ CURVE_POWER, 2.4F, 0, 1, 0 };
}

GlfxPicture *
glfx_picture_convert (GlfxPicture *picture, GlfxColourSpace from, GlfxColourSpace to)
{
  gfloat gamut[3 * 3];

  if (glfx_colour_space_is_alike (from, to))
    return picture;

  GlfxPicture *light = glfx_picture_derive (
      apply_curve (glfx_picture_unpremultiply (picture), describe_display (from), TRUE),
      glfx_convert_glsl);
  glfx_colour_space_get_matrix (from, to, gamut);
  glfx_picture_set_uniform (light, "gamut", gamut, G_N_ELEMENTS (gamut));
  glfx_picture_set_constant (light, "FROM_HLG", from.transfer == GST_VIDEO_TRANSFER_ARIB_STD_B67);
  glfx_picture_set_constant (light, "TO_HLG", to.transfer == GST_VIDEO_TRANSFER_ARIB_STD_B67);
  glfx_picture_set_constant (
      light, "COMPRESSES", glfx_colour_space_is_hdr (from) && !glfx_colour_space_is_hdr (to));
  light->fixed = TRUE;
  return glfx_picture_premultiply (apply_curve (light, describe_display (to), FALSE));
}

GlfxPicture *
glfx_picture_to_bt709 (GlfxPicture *picture)
{
  return glfx_picture_convert (picture, picture->space->canvas->colours, GLFX_BT709);
}
