/* A picture gives a colour at each point: from a texture, or from a snippet and other pictures.
 * Making one draws nothing. When one is needed in a texture, all that it is made of is spliced
 * into one program, which is how passes fuse. The canvas frees its pictures after each frame. */
#pragma once

#include "glfx/glfx.h"
#include "render/canvas.h"

struct GlfxPicture {
  GlfxCanvas *canvas;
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
  /* It is at least as soft as a Gaussian with this sigma leaves a picture. */
  gdouble softness;
  /* Outside the rectangle `changed` it equals this simpler picture. */
  GlfxPicture *outside;
  GlfxRect changed;

  /*< private >*/
  /* It filters an input, probably at several points. */
  gboolean samples;
  GlfxPicture *flat;
  /* Reading `flat` is cheaper than working the picture out again. */
  gboolean superseded;
  guint64 walk;
  guint place;
  gfloat numbers[];
};

/* @shader is a static string. Inputs that are left unset are transparent. */
GlfxPicture *glfx_picture_new (GlfxCanvas *canvas, const gchar *shader, const gchar *author);
/* The same with @input as the shader's first input. It is opaque if that is. */
GlfxPicture *glfx_picture_derive (GlfxPicture *input, const gchar *shader);
GlfxPicture *glfx_picture_copy (const GlfxPicture *picture);

/* Lays the corner of a texture on @grid. It shows the nearest texel until made `bilinear`. */
GlfxPicture *glfx_picture_new_stored (
    GlfxCanvas *canvas, const GlfxTexture *texture, GlfxGrid grid);
gboolean glfx_picture_is_stored (const GlfxPicture *picture);
/* Makes it quicker to read, for a caller that reads no further than its last cells' centres. */
void glfx_picture_drop_bounds (GlfxPicture *stored);
/* The same texels, stretched over @rect and bilinear. */
GlfxPicture *glfx_picture_stretch (const GlfxPicture *stored, GlfxRect rect);

/* @colour is alpha-weighted RGBA. */
GlfxPicture *glfx_picture_new_solid (GlfxCanvas *canvas, const gfloat colour[4]);
GlfxPicture *glfx_picture_new_grey (GlfxCanvas *canvas, gfloat all_channels);
/* Channel by channel. NULL stands for 1 in the first, and for "no other" in the second. */
GlfxPicture *glfx_picture_multiply (GlfxPicture *a, GlfxPicture *b);
GlfxPicture *glfx_picture_maximum (GlfxPicture *a, GlfxPicture *b);
/* @below where the alpha of @amount is 0, and @above where it is 1, both exactly. */
GlfxPicture *glfx_picture_mix (GlfxPicture *below, GlfxPicture *above, GlfxPicture *amount);
/* From and to straight alpha. */
GlfxPicture *glfx_picture_weight (GlfxPicture *straight);
GlfxPicture *glfx_picture_straighten (GlfxPicture *picture);

/* Like glfx_picture_set_input(), for a shader that calls @name only at the centres of its texels.
 * The input is spliced in as it is, not stored to be filtered. */
void glfx_picture_set_texels (GlfxPicture *reader, const gchar *name, GlfxPicture *input);

/* For a loop of @count turns that ends with a break: a constant bound that many counts share. */
gint glfx_loop_bound (gint count);

/* The picture that is drawn in the place of this one: itself, or its stored copy. */
GlfxPicture *glfx_picture_resolve (GlfxPicture *picture);
/* All that one pass of @picture is made of, each after its inputs. Sets their `place` in it. */
GPtrArray *glfx_picture_list (GlfxPicture *picture);
