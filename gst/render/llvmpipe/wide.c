#include "render/llvmpipe/wide.h"

#include "render/llvmpipe/anchor.h"
#include "shaders.h"

/* GL does not promise that the bits of a NaN survive, but llvmpipe keeps them. */
gboolean
glfx_canvas_can_widen (const GlfxCanvas *canvas)
{
  return canvas->storage.type == GL_FLOAT && canvas->abilities->loops && canvas->is_llvmpipe &&
      G_BYTE_ORDER == G_LITTLE_ENDIAN;
}

GlfxPicture *
glfx_texels_widen (GlfxPicture *texels, gdouble width)
{
  GlfxPicture *wide = glfx_picture_new (texels->space, glfx_widen_glsl, NULL);

  glfx_picture_set_texels (wide, "words", texels);
  glfx_picture_set_uniform (wide, "word", GLFX_FLOATS (width));
  wide->fixed = TRUE;
  /* Settling may store a part that does not fit the pass, and a part that is drawn on its own must
   * not be anchored to wide fragments. So anchoring comes last. */
  glfx_picture_settle (wide);
  wide->inputs[0] = glfx_picture_anchor (texels, width * GLFX_WIDE_CHANNELS / GLFX_PACKED_CHANNELS);
  return wide;
}
