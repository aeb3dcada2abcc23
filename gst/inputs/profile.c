#include "inputs/profile.h"

#include <lcms2.h>

static cmsHPROFILE
open_profile (const gchar *base64)
{
  if (!base64)
    return cmsCreate_sRGBProfile ();

  gsize size = 0;
  g_autofree guchar *bytes = g_base64_decode (base64, &size);
  cmsHPROFILE profile = size > 0 ? cmsOpenProfileFromMem (bytes, size) : NULL;

  if (!profile || cmsGetColorSpace (profile) == cmsSigRgbData)
    return profile;
  /* Decoders turn grey and CMYK into RGB, which the file's profile no longer describes. */
  cmsCloseProfile (profile);
  return cmsCreate_sRGBProfile ();
}

gboolean
glfx_profile_convert (const gchar *from, const gchar *to, guint8 *pixels, gint width, gint height,
    gint stride, gint bits)
{
  const cmsUInt32Number layout = bits > 8 ? TYPE_RGBA_16 : TYPE_RGBA_8;
  cmsHPROFILE source = open_profile (from), target = open_profile (to);
  cmsHTRANSFORM transform = source && target
      ? cmsCreateTransform (source, layout, target, layout, INTENT_PERCEPTUAL, 0)
      : NULL;

  g_clear_pointer (&source, cmsCloseProfile);
  g_clear_pointer (&target, cmsCloseProfile);
  if (!transform)
    return FALSE;
  cmsDoTransformLineStride (transform, pixels, pixels, width, height, stride, stride, 0, 0);
  cmsDeleteTransform (transform);
  return TRUE;
}
