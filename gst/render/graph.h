/* A picture gives a colour at each point: from a texture, or from a snippet and other pictures.
 * Making one draws nothing. The canvas frees its pictures after each frame. */
#pragma once

#include "glsl/snippet.h"
#include "render/canvas.h"

/* The pixels that a picture's coordinates count. Only stored pictures cross from one to another. */
typedef struct {
  GlfxCanvas *canvas;
  GlfxRect frame;
  /* A pixel's width over its height. */
  gdouble pixel_aspect;
} GlfxSpace;

const GlfxSpace *glfx_space_new (GlfxCanvas *canvas, const GstVideoInfo *info);

struct GlfxPicture {
  const GlfxSpace *space;
  const GlfxSnippet *snippet;
  /* The effect to blame for the snippet, or NULL. */
  const gchar *author;
  GlfxPicture *inputs[GLFX_MAX_INPUTS];
  gint constants[GLFX_MAX_CONSTANTS];

  /* A stored picture has a texture, and shows its edge texels beyond the grid. */
  GlfxTexture texture;
  GlfxGrid grid;
  GlfxLease lease;
  gboolean bilinear;

  /* What is known of it. Each saves work, and each is safe to leave at zero. */
  gboolean opaque;
  /* Its uniforms do not change from frame to frame, so they are compiled in. */
  gboolean fixed;
  /* It is a sum of multiples of its inputs, the same all along this axis. */
  gboolean linear_along[GLFX_N_AXES];
  /* Its red is spread over the channels of its input's texels, in samples of this many pixels. Each
   * lies at an offset from the texel's centre, which is G_MAXINT for a channel that holds none. */
  gdouble sample_size;
  gfloat sample_offsets[4];
  /* Its channels are samples of a packed plane, on `grid`. It may be read only at the middle of a
   * cell's width. */
  gboolean has_lanes;
  /* It is what these planes decode to, and the output can take them as they are. */
  const struct GlfxVideo *video;
  /* It is the same down each band of this many rows. */
  gdouble band;
  /* It is at least as soft as a Gaussian with this sigma leaves a picture. */
  gdouble softness;
  /* Outside the rectangle `changed` it equals this simpler picture. */
  GlfxPicture *outside;
  GlfxRect changed;

  /* It is slow to work out, as when it filters an input. */
  gboolean is_costly;

  /*< private >*/
  GlfxPicture *flat;
  /* Reading `flat` is cheaper than working the picture out again. */
  gboolean baked;
  /* Its alpha as a packed plane, and as a subsampled one. */
  GlfxPicture *lanes[2];
  guint64 walk;
  guint place;
  gdouble numbers[];
};

/* @shader is a static string. Inputs that are left unset are transparent. */
GlfxPicture *glfx_picture_new (const GlfxSpace *space, const gchar *shader, const gchar *author);
/* @snippet must last until the frame ends. */
GlfxPicture *glfx_picture_new_from (
    const GlfxSpace *space, const GlfxSnippet *snippet, const gchar *author);
GlfxPicture *glfx_picture_copy (const GlfxPicture *picture);

/* Lays the corner of a texture on @grid. It shows the nearest texel until made `bilinear`. */
GlfxPicture *glfx_picture_new_stored (
    const GlfxSpace *space, const GlfxTexture *texture, GlfxGrid grid);
gboolean glfx_picture_is_stored (const GlfxPicture *picture);
/* The same texels, stretched over @rect of @space and bilinear. */
GlfxPicture *glfx_picture_stretch (
    const GlfxPicture *stored, const GlfxSpace *space, GlfxRect rect);

/* Fails the frame, as the picture's shader has no such thing. */
void glfx_picture_fail_on_name (const GlfxPicture *picture, const gchar *kind, const gchar *name);

/* The picture that is drawn in the place of this one: itself, or its stored copy. */
GlfxPicture *glfx_picture_resolve (GlfxPicture *picture);
/* All that one pass of @picture is made of, each after its inputs. Sets their `place` in it. */
GPtrArray *glfx_picture_list (GlfxPicture *picture);
