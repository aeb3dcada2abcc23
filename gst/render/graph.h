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

/* What a picture is, where more is known of it than its GLSL. The kinds after GLFX_NODE_SOLID are
 * those that have inputs. */
typedef enum {
  GLFX_NODE_GLSL,
  /* The element's input, and the same without its chroma. */
  GLFX_NODE_VIDEO,
  GLFX_NODE_GREY_VIDEO,
  /* These have their GLSL's inputs and numbers. */
  GLFX_NODE_SOLID,
  GLFX_NODE_MIX,
  GLFX_NODE_MULTIPLY,
  GLFX_NODE_RAMP,
  GLFX_NODE_MASK,
  /* A filter's result that GL has drawn on coarse cells: a stored picture that is interpolated, or
   * the blocks of a mosaic, whose input has their means. */
  GLFX_NODE_CELLS,
  /* Filters of the first input, which have not been run yet. A blur's weight is the second. */
  GLFX_NODE_BLUR,
  GLFX_NODE_MOSAIC,
  GLFX_NODE_SCALE,
  GLFX_NODE_STREAK,
} GlfxNodeKind;

typedef struct GlfxNode {
  /* Runs the filter with GL, for a result in @space. */
  GlfxPicture *(*draw) (
      const GlfxSpace *space, GlfxPicture *input, GlfxPicture *weight, const struct GlfxNode *node);
  /* Where the filter's result must be right, or where a scaled picture goes. */
  GlfxRect area;
  /* A blur's radius, or the side of a mosaic's blocks. */
  gdouble size;
  GlfxPath path;
  /* For a mask that never changes: where the CPU may keep its codes, to be freed with g_free(). */
  guint8 **codes;
} GlfxNode;

struct GlfxPicture {
  GlfxNodeKind kind;
  GlfxNode node;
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
  /* While it is deferred, what makes it fit for GL. Afterwards, the picture that stands for it. */
  GlfxPicture *(*settle) (GlfxPicture *picture);
  GlfxPicture *settled;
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

/* Puts off the work on a picture until GL needs it, when @settle is called. */
void glfx_picture_defer (GlfxPicture *picture, GlfxPicture *(*settle) (GlfxPicture *picture));
/* The picture, or what stands for it once its deferred work is done. */
GlfxPicture *glfx_picture_settle (GlfxPicture *picture);
/* GLFX_NODE_GLSL once GL has taken the picture over, as what it was made of may then be gone. */
GlfxNodeKind glfx_picture_get_kind (const GlfxPicture *picture);

/* The picture that is drawn in the place of this one: itself settled, or its stored copy. */
GlfxPicture *glfx_picture_resolve (GlfxPicture *picture);
/* All that one pass of @picture is made of, each after its inputs. Sets their `place` in it. */
GPtrArray *glfx_picture_list (GlfxPicture *picture);
