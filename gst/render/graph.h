/* A picture gives a colour at each point. The pictures of a frame form a graph, which effects only
 * build: nothing is drawn until a picture is settled (see draw.h). The canvas frees them all when
 * the frame ends. */
#pragma once

#include "glsl/snippet.h"
#include "render/canvas.h"

/* The coordinate system of a picture: the size of its frame and the aspect ratio of its pixels.
 * Only stored pictures cross from one space to another. */
typedef struct {
  GlfxCanvas *canvas;
  GlfxRect frame;
  /* A pixel's width over its height. */
  gdouble pixel_aspect;
} GlfxSpace;

const GlfxSpace *glfx_space_new (GlfxCanvas *canvas, const GstVideoInfo *info);

typedef enum {
  /* A snippet of which nothing more is known. */
  GLFX_NODE_GLSL,

  /* The core's own snippets. Each has the inputs and the numbers that its GLSL declares. */
  GLFX_NODE_STORED,
  GLFX_NODE_SOLID,
  GLFX_NODE_MIX,
  GLFX_NODE_MULTIPLY,
  GLFX_NODE_RAMP,
  GLFX_NODE_MASK,
  GLFX_NODE_PREMULTIPLY,
  GLFX_NODE_LEAST_ALPHA,
  /* A sum of multiples of its inputs' channels. */
  GLFX_NODE_MATRIX,
  /* One component of a plane that holds several samples in a texel. */
  GLFX_NODE_UNPACK,
  /* The blocks of a mosaic, whose input has their means. */
  GLFX_NODE_BLOCKS,

  /* The rest have a GlfxNode in place of a snippet. These two are the element's input, with and
   * without its chroma. */
  GLFX_NODE_VIDEO,
  GLFX_NODE_GREY_VIDEO,
  /* Filters of the first input that either executor can run. A blur's weight is the second. */
  GLFX_NODE_BLUR,
  GLFX_NODE_MOSAIC,
  GLFX_NODE_SCALE,
  GLFX_NODE_STREAK,
  /* Its input, with `area` as the value of the uniform `box`. */
  GLFX_NODE_WITH_BOX,
  /* Other passes, which only GL has: coverage, discs, and drawing a picture into a texture. */
  GLFX_NODE_PASSES,
} GlfxNodeKind;

typedef struct {
  /* Runs the node with GL, once its inputs are settled. Returns the picture that stands for it. */
  GlfxPicture *(*draw) (const GlfxPicture *self);
  /* Where the result must be right, or where a scaled picture goes. */
  GlfxRect area;
  /* The part of its inputs that it reads. */
  GlfxRect reads;
  /* A blur's radius, or the side of a mosaic's blocks. For GLFX_NODE_UNPACK it is the width of a
   * sample in pixels if the plane is packed, and otherwise 0. */
  gdouble size;
  union {
    GlfxPath path;
    /* For GLFX_NODE_UNPACK: how many pixels each channel's sample lies from the texel's centre.
     * G_MAXINT marks a channel that holds another component. */
    gfloat offsets[4];
    /* For a mask that never changes: where the CPU may keep its codes. g_free() frees those. */
    guint8 **codes;
    /* Whatever else `draw` needs. */
    gpointer data;
  };
} GlfxNode;

struct GlfxPicture {
  GlfxNodeKind kind;
  GlfxNode node;
  const GlfxSpace *space;
  const GlfxSnippet *snippet;
  /* The name of the effect that an error in the snippet is reported for, or NULL. */
  const gchar *author;
  GlfxPicture *inputs[GLFX_MAX_INPUTS];
  /* A bit for each input that is to be stored in a texture, so that the snippet can filter it. */
  guint filtered_inputs;
  gint constants[GLFX_MAX_CONSTANTS];

  /* Its alpha is 1 everywhere. */
  gboolean opaque;
  /* Its colours may lie far beyond black or white. A picture inherits this from its inputs. */
  gboolean overshoots;
  /* Outside the rectangle `changed` it equals this simpler picture, unless that is NULL. */
  GlfxPicture *outside;
  GlfxRect changed;
  /* It is what one member of a group hands to the next. */
  gboolean is_link;

  /* The rest belongs to the GL executor. Beyond its grid, a stored picture repeats its edges. */
  GlfxTexture texture;
  GlfxGrid grid;
  GlfxLease lease;
  /* The texture holds a plane of a video. */
  gboolean is_plane;
  gboolean bilinear;
  /* GL has blurred it by a Gaussian with at least this sigma. */
  gdouble softness;
  /* Its uniforms depend only on the video's format, so they are compiled in. */
  gboolean fixed;
  /* Its uniform `box` comes from the vertices; see patches.h. */
  gboolean has_patches;
  /* Its snippet reads many texels, or loops. */
  gboolean is_costly;
  /* NULL until it is settled. Then it is itself, or the result of its node. */
  GlfxPicture *settled;
  /* A copy of it in a texture, which replaces it if it is `baked`. */
  GlfxPicture *flat;
  gboolean baked;

  /* The values of the snippet's uniforms. */
  gdouble numbers[];
};

/* @shader is a static string. Inputs that are left unset are transparent. */
GlfxPicture *glfx_picture_new (const GlfxSpace *space, const gchar *shader, const gchar *author);
/* @snippet must last until the frame ends. */
GlfxPicture *glfx_picture_new_from (
    const GlfxSpace *space, const GlfxSnippet *snippet, const gchar *author);
/* Either input may be NULL. It is opaque if the first is. */
GlfxPicture *glfx_picture_new_node (GlfxNodeKind kind, const GlfxSpace *space, GlfxNode node,
    GlfxPicture *first, GlfxPicture *second);
GlfxPicture *glfx_picture_copy (const GlfxPicture *picture);

/* Lays the corner of a texture on @grid. It shows the nearest texel until made `bilinear`. */
GlfxPicture *glfx_picture_new_stored (
    const GlfxSpace *space, const GlfxTexture *texture, GlfxGrid grid);
gboolean glfx_picture_is_stored (const GlfxPicture *picture);
/* The same texels, stretched over @rect of @space and bilinear. @stored may also be a picture from
 * glfx_picture_store(). */
GlfxPicture *glfx_picture_stretch (GlfxPicture *stored, const GlfxSpace *space, GlfxRect rect);

/* Fails the frame because the picture's shader has no @kind, such as "input", called @name. */
void glfx_picture_fail_on_name (const GlfxPicture *picture, const gchar *kind, const gchar *name);

/* What stands for the picture so far: its stored copy, the result of its node, or itself. */
GlfxPicture *glfx_picture_get_current (GlfxPicture *picture);
/* All that one pass of a settled picture is made of, each part after its inputs. */
GPtrArray *glfx_picture_list (GlfxPicture *picture);
/* The index in such a list of what stands for @picture, or -1 for NULL. */
gint glfx_picture_find (GlfxPicture *picture, GPtrArray *parts);

/* Textures return to the pool by garbage collection. Each new picture counts as alive, with all
 * that it is made of. Take a mark, make pictures, and then tell glfx_pictures_keep() which of them
 * are still needed. */
guint glfx_pictures_mark (const GlfxCanvas *canvas);
/* Other pictures made since @mark must not be used again. Entries of @kept may be NULL. */
void glfx_pictures_keep (GlfxCanvas *canvas, guint mark, GlfxPicture *const *kept, gsize n_kept);
