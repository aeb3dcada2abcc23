/* Between encoded values and linear light. */

#include "render/picture.h"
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

static GlfxPicture *
apply_transfer (GlfxPicture *picture, gboolean to_linear)
{
  const Transfer transfer = describe (picture->space->canvas->transfer);
  GlfxPicture *result =
      glfx_picture_derive (glfx_picture_unpremultiply (picture), glfx_transfer_glsl);

  glfx_picture_set_constant (result, "CURVE", transfer.curve);
  glfx_picture_set_constant (result, "TO_LINEAR", to_linear);
  glfx_picture_set_uniform (result, "shape",
      GLFX_FLOATS (transfer.gamma, transfer.offset, transfer.slope, transfer.knee));
  result->fixed = TRUE;
  return glfx_picture_premultiply (result);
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
