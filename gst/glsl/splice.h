/* Joins snippets into the fragment shader of one pass. */
#pragma once

#include "glsl/snippet.h"

/* One use of a snippet. In an array of parts, each follows its inputs, and the last is drawn. */
typedef struct {
  const GlfxSnippet *snippet;
  /* Indices into the array, or -1 for transparency. */
  gint inputs[GLFX_MAX_INPUTS];
  gint constants[GLFX_MAX_CONSTANTS];
  /* Values to compile in for its uniforms, or NULL. */
  const gdouble *fixed;
  /* Its uniform `box` is taken from the attribute glfx_box. */
  gboolean has_patches;
} GlfxPart;

/* A cache key that is much quicker to make than the source. Equal keys give equal sources. */
GBytes *glfx_splice_get_key (const GArray *parts);

typedef struct {
  gchar *vertex, *fragment;
} GlfxSources;

/* In a compiler's log, each snippet has its own line numbers. @canary, unless NULL, is the colour
 * to draw while the uniform glfx_canary is above 0. Up to @n_relayed numbers of the uniforms go
 * through the vertex shader, and reach the fragment shader as varyings. */
GlfxSources glfx_splice (const GArray *parts, const gchar *canary, guint n_relayed);

/* The name that a part's global has in the source. */
gchar *glfx_splice_name (guint part, const gchar *name);
