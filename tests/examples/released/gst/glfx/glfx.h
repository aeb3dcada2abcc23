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
 * or a mixture of the two. p is in pixels from the top left. Colours are weighted by alpha. */
#pragma once

#include <gst/gst.h>

G_BEGIN_DECLS

#define GLFX_API __attribute__ ((visibility ("default")))

/* One use of an effect: its values for the current frame, and its state. */
typedef struct GlfxEffect GlfxEffect;

/* A recipe for pixels, drawn only when something needs them. It lasts until the callback that was
 * given it, or made it, returns, and is never freed by the effect. */
typedef struct GlfxPicture GlfxPicture;

typedef enum {
  GLFX_PARAM_NUMBER,  /* gdouble; float in a shader */
  GLFX_PARAM_INTEGER, /* gint; int or float in a shader */
  GLFX_PARAM_SWITCH,  /* gboolean; bool in a shader */
  GLFX_PARAM_COLOUR,  /* guint, 0xAARRGGBB; an alpha-weighted vec4 in a shader */
  GLFX_PARAM_CHOICE,  /* an enum; int in a shader */
  GLFX_PARAM_TEXT,    /* a string, NULL when unset */
  GLFX_PARAM_IMAGE,   /* a file or @LAYER; see glfx_effect_get_picture() */
} GlfxParamType;

/* A property of the element. A uniform of the same name, with _ for -, gets its value.
 * Two switches work by their name alone: "linear-light" runs the effect in linear light, and
 * "follow-pointer" lets the mouse set "centre-x" and "centre-y". */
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

  gpointer reserved[GST_PADDING];
} GlfxParam;

typedef enum {
  /* No pixel shows anywhere but in its own place, so glfxredact may follow. */
  GLFX_EFFECT_IN_PLACE = 1 << 0,
  /* An opaque input gives an opaque result, which saves work. */
  GLFX_EFFECT_KEEPS_OPAQUE = 1 << 1,
  /* It takes no colour further beyond black or white, which saves work for Y'CbCr. */
  GLFX_EFFECT_KEEPS_RANGE = 1 << 2,
} GlfxEffectFlags;

/* Every callback is optional. They never run at the same time for one effect, and all but
 * is_neutral run in the GL thread. An error stops the stream. */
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

  gpointer reserved[GST_PADDING_LARGE];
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

G_END_DECLS
