/* What glfx-render needs to know of EFFECTS before it starts. */
#pragma once

#include "session.h"

/* A glfxfollow with a box, which was marked at so many nanoseconds. */
typedef struct {
  gchar *box, *label;
  gint64 at;
} Follower;

typedef struct {
  gboolean scales, tonemaps;
  /* How many effects have `roi`, and how many of those would be the same with a box file for it. */
  guint n_rois, n_plain_rois;
  /* Some effect names a file, or has a shader. */
  gboolean reads;
  /* Some effect seems meant to hide something. */
  gboolean hides;
  /* The labels that the effects name in `roi`, and whether one has roi=*. */
  GPtrArray *labels;
  gboolean takes_all;
  /* The labels, or "*", that a redact covers. */
  GPtrArray *covered;
  /* The labels in `centre-on`. */
  GPtrArray *framed;
  /* The layers that are shown as pictures, and are not just data such as a mask. */
  GPtrArray *shown;
  /* An array of Follower. */
  GArray *followers;
  /* Some effect depends on earlier frames. */
  gboolean remembers;
  /* Of the effects with `roi`: the widest roi-margin, the first start and the last end. */
  gdouble margin, start, end;
  /* All texts in the effects that may name a file which they read. */
  GPtrArray *files;
} Needs;

/* Fails if @effects has a fault, or could change nothing. Clear @needs either way. */
gboolean effects_inspect (const gchar *effects, Needs *needs, Session *session, GError **error);
void needs_clear (Needs *needs);
/* Whether @label is among @labels, in any letter case. */
gboolean labels_have (GPtrArray *labels, const gchar *label);
