/* The API for writing a glfx effect in C. See docs/writing-effects.md.
 *
 * An effect is a constant GlfxEffectInfo. Registering it gives an element with the properties that
 * all effects have, which also works in the groups of glfxbin.
 *
 * Shaders are GLSL ES 1.00 without a main. Each defines one of
 *
 *   vec4 effect (vec2 p, vec4 colour)   gets its inputs at p, and shares a pass with its neighbours
 *   vec4 effect (vec2 p)                reads them anywhere, through prototypes that it leaves
 *                                       without a body, such as "vec4 source (vec2 p);"
 *
 * or a mixture of the two. p is in pixels from the top left. Colours are premultiplied by alpha.
 * "uniform float white" is the value of white paper, which in HDR video is well below 1. */
#ifndef GLFX_H
#define GLFX_H

#include <gst/gst.h>

G_BEGIN_DECLS

#define GLFX_API __attribute__ ((visibility ("default")))

/* One use of an effect: its values for the current frame, and its state. */
typedef struct GlfxEffect GlfxEffect;

/* A recipe for pixels, drawn only when something needs them. It lasts until the callback that was
 * given it, or made it, returns, and is never freed by the effect. */
typedef struct GlfxPicture GlfxPicture;

/* Arrays of two are indexed by these. Since: 0.2 */
typedef enum {
  GLFX_X,
  GLFX_Y,
  GLFX_N_AXES,
} GlfxAxis;

/* In pixels from the top left. Since: 0.2 */
typedef struct {
  gdouble min[GLFX_N_AXES];
  gdouble max[GLFX_N_AXES];
} GlfxRect;

typedef enum {
  GLFX_PARAM_NUMBER,  /* gdouble; float in a shader */
  GLFX_PARAM_INTEGER, /* gint; int or float in a shader */
  GLFX_PARAM_SWITCH,  /* gboolean; bool in a shader */
  GLFX_PARAM_COLOUR,  /* guint, 0xAARRGGBB; a premultiplied vec4, or a plain vec3 */
  GLFX_PARAM_CHOICE,  /* an enum; int in a shader */
  GLFX_PARAM_TEXT,    /* a string, NULL when unset */
  GLFX_PARAM_IMAGE,   /* a file or @LAYER; see glfx_effect_get_picture() */
  GLFX_PARAM_FILE,    /* a path; see glfx_effect_get_file(). Since: 0.2 */
  GLFX_PARAM_LENGTH,  /* a number of pixels, which "reference-size" scales. Since: 0.2 */
  GLFX_PARAM_TIME,    /* seconds, also as M:SS in a description; not animated. Since: 0.2 */
} GlfxParamType;

/* A property of the element. A uniform of the same name, with _ for -, gets its value.
 * Two switches work by their name alone: "linear-light" runs the effect in linear light, and
 * "follow-pointer" lets the mouse set "centre-x" and "centre-y". In an effect that has `place`, the
 * text "centre-on" has those two keep the boxes of its labels in the frame. */
typedef struct {
  const gchar *name;
  GlfxParamType type;
  const gchar *description;
  gdouble initial;
  /* The range of a number or an integer. */
  gdouble min;
  gdouble max;
  /* The names of a choice's values from 0 up, as in "low|high". */
  const gchar *choices;
  /* For a file, and optionally for text: reads it in the streaming thread whenever the value
   * changes, and frees the result. NULL with an error refuses it. Since: 0.2 */
  gpointer (*read) (const gchar *path, GError **error);
  GDestroyNotify free;
  /* What text, an image or a file starts as. Since: 0.2 */
  const gchar *initial_text;
  /* The colour multiplies the picture, so it stays as it is on HDR video. Any other is converted
   * into the video's colour space. Since: 0.3 */
  gboolean multiplies;
} GlfxParam;

typedef enum {
  /* No pixel shows anywhere but in its own place, so glfxredact may follow. */
  GLFX_EFFECT_IN_PLACE = 1 << 0,
  /* An opaque input gives an opaque result, which saves work. */
  GLFX_EFFECT_KEEPS_OPAQUE = 1 << 1,
  /* The effect pushes no colour further beyond black or white, which saves work for Y'CbCr. */
  GLFX_EFFECT_KEEPS_RANGE = 1 << 2,
  /* It is a redaction: masks count in full, and it may not stand where it would leak. Since: 0.2 */
  GLFX_EFFECT_HIDES = 1 << 3,
  /* With IN_PLACE: it also looks at other pixels, though it does not show them. Since: 0.3 */
  GLFX_EFFECT_LOOKS_AROUND = 1 << 4,
  /* Its result is BT.709, whatever its input was, and the caps say so. Since: 0.3 */
  GLFX_EFFECT_GIVES_BT709 = 1 << 5,
} GlfxEffectFlags;

/* Where an effect that changes the frame's size puts its input. Since: 0.2 */
typedef struct {
  GlfxRect picture;
  /* A second copy, which shows around the first, or empty. Later redactions cover it too. */
  GlfxRect copy;
} GlfxPlacement;

/* Every callback is optional. They never run at the same time for one effect, and all but
 * is_neutral, place and covers_ovals run in the GL thread. An error stops the stream. */
typedef struct {
  /* Lower-case letters and digits. The element is called "glfx" and this. */
  const gchar *name;
  const gchar *description;
  /* Ends with an entry that has no name. */
  const GlfxParam *params;
  /* What is drawn when there is no render callback. */
  const gchar *shader;
  GlfxEffectFlags flags;
  /* Bytes for glfx_effect_get_state(), which are zero when load is called. */
  gsize state_size;

  /* Runs before the first frame that is drawn, and again after each unload. */
  gboolean (*load) (GlfxEffect *effect, GError **error);
  /* Runs before each render. @time is the stream time in seconds, and @delta the seconds since the
   * last update: 0 at the start and after a flush. */
  gboolean (*update) (GlfxEffect *effect, gdouble time, gdouble delta, GError **error);
  /* Returns the full effect. Regions, masks, mix and tint are applied afterwards. */
  GlfxPicture *(*render) (GlfxEffect *effect, GlfxPicture *input);
  /* Undoes a load that succeeded. */
  void (*unload) (GlfxEffect *effect);
  /* Whether the current values change nothing, so that the frame need not be drawn. */
  gboolean (*is_neutral) (const GlfxEffect *effect);

  /* With this, the integer parameters "width" and "height" give the result a @frame of that size,
   * with square pixels. @aspect_ratio is the input's, on screen. Since: 0.2 */
  GlfxPlacement (*place) (const GlfxEffect *effect, gdouble aspect_ratio, GlfxRect frame);

  /* Settings that show it off, such as "radius=24", for glfx-render --describe. Since: 0.2 */
  const gchar *example;

  /* Whether the effect now applies in a soft-edged oval around the ellipse in each box, and not in
   * the box itself. See glfx_effect_get_reach(). Since: 0.3 */
  gboolean (*covers_ovals) (const GlfxEffect *effect);

  gpointer reserved[GST_PADDING_LARGE - 3];
} GlfxEffectInfo;

/* Registers the element. @info and all that it points to must stay valid and unchanged. @plugin is
 * NULL for an application's own effect. */
GLFX_API gboolean glfx_effect_register (
    GstPlugin *plugin, const GlfxEffectInfo *info, GError **error);

/* A parameter's value for this frame. All but text and images are numbers. */
GLFX_API gdouble glfx_effect_get_number (const GlfxEffect *effect, const gchar *name);
GLFX_API const gchar *glfx_effect_get_text (const GlfxEffect *effect, const gchar *name);

/* An image parameter, filling the frame and cropped about its centre. NULL when it is unset. */
GLFX_API GlfxPicture *glfx_effect_get_picture (GlfxEffect *effect, const gchar *name);

GLFX_API gpointer glfx_effect_get_state (const GlfxEffect *effect);

/* Returns what @shader, a static string, makes of @input. That is the shader's first input, and
 * NULL is transparent. Uniforms that are named after parameters are already set. */
GLFX_API GlfxPicture *glfx_effect_shade (
    GlfxEffect *effect, const gchar *shader, GlfxPicture *input);

/* These set up a picture from glfx_effect_shade(), before it is used. A name that the shader does
 * not declare is an error on the bus. */
GLFX_API void glfx_picture_set_input (GlfxPicture *picture, const gchar *name, GlfxPicture *input);
GLFX_API void glfx_picture_set_uniform (
    GlfxPicture *picture, const gchar *name, const gfloat *values, gsize n_values);
/* Replaces the value in "const int NAME = 1;". Each value costs a compilation, so use few. */
GLFX_API void glfx_picture_set_constant (GlfxPicture *picture, const gchar *name, gint value);

/* For the last two arguments of glfx_picture_set_uniform(), in C: GLFX_FLOATS (x, y). */
#define GLFX_FLOATS(...) \
  (const gfloat[]){ __VA_ARGS__ }, sizeof ((const gfloat[]){ __VA_ARGS__ }) / sizeof (gfloat)

/* A Gaussian blur with a sigma of half the @radius. */
GLFX_API GlfxPicture *glfx_picture_blur (GlfxPicture *picture, gdouble radius);

/* To and from linear light, by the video's transfer function. 1 is reference white. */
GLFX_API GlfxPicture *glfx_picture_to_linear (GlfxPicture *picture);
GLFX_API GlfxPicture *glfx_picture_from_linear (GlfxPicture *picture);

/* All that follows: Since: 0.2 */

/* What a parameter's `read` returned, or NULL when it is unset. */
GLFX_API gconstpointer glfx_effect_get_file (const GlfxEffect *effect, const gchar *name);
/* Stream time in seconds. */
GLFX_API gdouble glfx_effect_get_time (const GlfxEffect *effect);
/* The stream time multiplied by the parameter @name, a speed. When that is set anew, the result
 * goes on from where it was, until the next flush. An animated speed is integrated. Since: 0.3 */
GLFX_API gdouble glfx_effect_get_travel (GlfxEffect *effect, const gchar *name);
/* The mouse's position, as fractions of the frame. NULL unless "follow-pointer" is on and the mouse
 * has been seen. */
GLFX_API const gdouble *glfx_effect_get_pointer (const GlfxEffect *effect);

/* The rest is for render callbacks. */

/* A picture that is filled with a colour parameter. */
GLFX_API GlfxPicture *glfx_effect_get_colour (GlfxEffect *effect, const gchar *name);
/* An image parameter as an amount in all channels, stretched to the frame and read as
 * "mask-channel" says. NULL when it is unset, and 0 while a layer is stale. */
GLFX_API GlfxPicture *glfx_effect_get_mask (GlfxEffect *effect, const gchar *name);
/* An image parameter's aspect ratio on screen, or 0 while there is no image. */
GLFX_API gdouble glfx_effect_get_shape (const GlfxEffect *effect, const gchar *name);
/* An image parameter, scaled to @rect as by glfx_effect_scale(). NULL when it is unset. */
GLFX_API GlfxPicture *glfx_effect_scale_image (
    GlfxEffect *effect, const gchar *name, GlfxRect rect);
/* All of @picture, scaled by a Lanczos filter to @rect of the result. Outside @rect, its edge
 * pixels repeat. */
GLFX_API GlfxPicture *glfx_effect_scale (GlfxEffect *effect, GlfxPicture *picture, GlfxRect rect);
/* A picture of a lookup table of RGBA floats, one texel to a pixel. The table is uploaded only once
 * if each frame passes the same @texels. */
GLFX_API GlfxPicture *glfx_effect_get_table (
    GlfxEffect *effect, GBytes *texels, gint width, gint height);

/* The effect's result is not read outside the area, and is mixed in by the amount in the coverage.
 * A NULL coverage is 1 everywhere. */
GLFX_API GlfxRect glfx_effect_get_area (const GlfxEffect *effect);
GLFX_API GlfxPicture *glfx_effect_get_coverage (const GlfxEffect *effect);
/* The bounds of the effect's shapes, unclipped and without feather. There are none if it also
 * applies outside them. */
GLFX_API const GlfxRect *glfx_effect_get_boxes (const GlfxEffect *effect, gsize *n_boxes);
/* A coverage that is 1 in @boxes and 0 outside @bounds, which it sets. NULL is 1 everywhere. */
GLFX_API GlfxPicture *glfx_effect_cover_boxes (
    GlfxEffect *effect, const GlfxRect *boxes, gsize n_boxes, GlfxRect *bounds);
/* Declares that nothing of what the effect covers may stay in this frame, not even in a chroma
 * sample that is shared with a pixel outside. */
GLFX_API void glfx_effect_mark_erasing (GlfxEffect *effect);

/* Keeps @picture for the next frame to recall, and returns it stored. Recalling gives NULL at
 * the start, after a flush, and after a frame in which nothing was kept under @name. */
GLFX_API GlfxPicture *glfx_effect_keep (
    GlfxEffect *effect, const gchar *name, GlfxPicture *picture);
GLFX_API GlfxPicture *glfx_effect_recall (GlfxEffect *effect, const gchar *name);

/* A picture's size, and its pixels' width over their height. */
GLFX_API GlfxRect glfx_picture_get_frame (const GlfxPicture *picture);
GLFX_API gdouble glfx_picture_get_pixel_aspect (const GlfxPicture *picture);

/* Facts that save work. A false one gives a wrong picture. Marking returns @picture. */
GLFX_API gboolean glfx_picture_is_opaque (const GlfxPicture *picture);
GLFX_API GlfxPicture *glfx_picture_mark_opaque (GlfxPicture *picture, gboolean opaque);
/* Declares that @picture equals @original outside @changed. */
GLFX_API void glfx_picture_mark_changed (
    GlfxPicture *picture, GlfxPicture *original, GlfxRect changed);

/* Like glfx_picture_set_input(), for a shader that calls @name only at the centres of texels. The
 * input is spliced in as it is, not stored to be filtered. */
GLFX_API void glfx_picture_set_texels (GlfxPicture *reader, const gchar *name, GlfxPicture *input);

/* Multiplies channel by channel. NULL stands for 1. */
GLFX_API GlfxPicture *glfx_picture_multiply (GlfxPicture *a, GlfxPicture *b);
/* @below where the alpha of @amount is 0, and @above where it is 1, both exactly. */
GLFX_API GlfxPicture *glfx_picture_mix (
    GlfxPicture *below, GlfxPicture *above, GlfxPicture *amount);
/* Goes smoothly from 0 to 1 as each channel of @mask goes from @from to @to, which must differ. */
GLFX_API GlfxPicture *glfx_picture_ramp (GlfxPicture *mask, gdouble from, gdouble to);
GLFX_API GlfxPicture *glfx_picture_premultiply (GlfxPicture *straight);
GLFX_API GlfxPicture *glfx_picture_unpremultiply (GlfxPicture *picture);

/* The results of these are right only inside @area. */

/* Draws a smooth picture once for each cell of this size, and returns it interpolated. */
GLFX_API GlfxPicture *glfx_picture_render_coarse (
    GlfxPicture *picture, GlfxRect area, gdouble step_x, gdouble step_y);
/* glfx_picture_blur(), in which each pixel counts by the alpha of @weight, unless that is NULL. */
GLFX_API GlfxPicture *glfx_picture_blur_area (
    GlfxPicture *picture, gdouble radius, GlfxRect area, GlfxPicture *weight);
/* The same, with a disc of @radius for the Gaussian. */
GLFX_API GlfxPicture *glfx_picture_blur_disc (
    GlfxPicture *picture, gdouble radius, GlfxRect area, GlfxPicture *weight);
/* Blocks of @size, from the top left, that each show the mean of their pixels. */
GLFX_API GlfxPicture *glfx_picture_mosaic (GlfxPicture *picture, gdouble size, GlfxRect area);

/* A @mosaic for use in @box, where less than half a block at an edge joins the block beside it. */
GLFX_API GlfxPicture *glfx_picture_trim_mosaic (const GlfxPicture *mosaic, GlfxRect box);
/* Each picture at the pixels that touch its rectangle, later ones on top. Their number needs
 * no new program. Neighbours that are one picture, or differ only in `box`, are drawn together. */
GLFX_API GlfxPicture *glfx_picture_paint (
    GlfxPicture *const *pictures, const GlfxRect *rects, gsize n_pictures);

/* At t, from 0 to 1, the path through p is at centre + (p - centre) x zoom ^ t + travel x t +
 * start. Or it is an arc of `turn` radians about the centre, with p in its middle. Only one of
 * zoom, travel and turn may be in use. */
typedef struct {
  gdouble centre[GLFX_N_AXES];
  gdouble zoom;
  gdouble start[GLFX_N_AXES];
  gdouble travel[GLFX_N_AXES];
  gdouble turn;

  gdouble reserved[GST_PADDING];
} GlfxPath;

/* The mean along the path through each pixel. */
GLFX_API GlfxPicture *glfx_picture_streak (
    GlfxPicture *picture, const GlfxPath *path, GlfxRect area);

/* The means of squares of @side pixels: the quick start for a picture that will be blurred. */
GLFX_API GlfxPicture *glfx_picture_downsample (GlfxPicture *input, gint side);

GLFX_API gboolean glfx_rect_is_empty (GlfxRect rect);
GLFX_API GlfxRect glfx_rect_intersect (GlfxRect a, GlfxRect b);
GLFX_API GlfxRect glfx_rect_unite (GlfxRect a, GlfxRect b);
/* Where @rect goes when @from is stretched to @to. */
GLFX_API GlfxRect glfx_rect_map (GlfxRect rect, GlfxRect from, GlfxRect to);
GLFX_API GlfxRect glfx_rect_grow (GlfxRect rect, gdouble x, gdouble y);

/* Sets the constant that bounds a shader's loop to at least @count. The shader must end the loop
 * with a break at a uniform, so that one program can serve many counts. */
GLFX_API void glfx_picture_set_loop_bound (GlfxPicture *picture, const gchar *name, gint count);

/* The period of the shaders' noise, NOISE_PERIOD there. Wrap a growing coordinate to it before
 * passing it as a float, which would lose precision. */
#define GLFX_NOISE_PERIOD 753

/* All that follows: Since: 0.3 */

/* Tone-maps HDR and narrows a wide gamut, for an effect with GLFX_EFFECT_GIVES_BT709. */
GLFX_API GlfxPicture *glfx_picture_to_bt709 (GlfxPicture *picture);

/* The part of the frame that one of glfx_effect_get_boxes() affects, with its soft edge. */
GLFX_API GlfxRect glfx_effect_get_reach (const GlfxEffect *effect, GlfxRect box);

/* @picture in @area, with the four numbers of @box in its shader's "uniform vec4 box". */
GLFX_API GlfxPicture *glfx_picture_with_box (GlfxPicture *picture, GlfxRect box, GlfxRect area);

/* A smooth fill, made of the pixels in and near @area at which @hole is 0. It depends on no other
 * pixel, and is black if there is none. */
GLFX_API GlfxPicture *glfx_picture_inpaint (GlfxPicture *picture, GlfxPicture *hole, GlfxRect area);

G_END_DECLS

#endif
