/* The tracks of an `animate` property. */
#pragma once

#include <gst/gst.h>

/* Never changes once parsed, so threads may share it. */
typedef struct GlfxAnimation GlfxAnimation;

/* Checks each track against the controllable properties of @owner. With @open, any other name makes
 * an open track: it takes any finite numbers, and the effect must check them itself. */
GlfxAnimation *glfx_animation_parse (
    const gchar *text, GObjectClass *owner, gboolean open, GError **error);
void glfx_animation_free (GlfxAnimation *animation);

guint glfx_animation_get_n_tracks (const GlfxAnimation *animation);

/* The property's canonical name, or an open track's name as it was written. */
const gchar *glfx_animation_get_name (const GlfxAnimation *animation, guint track);

/* The track of this name, or -1. @animation may be NULL. */
gint glfx_animation_find (const GlfxAnimation *animation, const gchar *name);

gboolean glfx_animation_is_open (const GlfxAnimation *animation, guint track);

/* The track's value at a stream time. It is a whole number for an integer, a choice, a switch or a
 * colour. */
gdouble glfx_animation_get_value (const GlfxAnimation *animation, guint track, gdouble seconds);
/* The integral of a track of numbers, from 0 to a stream time. */
gdouble glfx_animation_integrate (const GlfxAnimation *animation, guint track, gdouble seconds);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GlfxAnimation, glfx_animation_free)
