/* What the analysers of the plugin glfxvision can find. This plugin knows them only by name. */
#pragma once

#include "inputs/imagefile.h"

typedef enum {
  GLFX_FACES,
  GLFX_BODIES,
  GLFX_FOLLOWED,
  GLFX_TEXT,
  GLFX_EMAIL,
  GLFX_IP,
  GLFX_KEY,
  GLFX_CARD,
  GLFX_WORDS,
  GLFX_PATTERN,
  /* This analyser gives a mask. All those before it give boxes. */
  GLFX_PERSON,
  GLFX_N_ANALYSERS,
} GlfxAnalyserKind;

/* A bit for each GlfxAnalyserKind. */
typedef guint GlfxAnalyserSet;

typedef struct {
  const gchar *factory;
  /* The label on the marks that it leaves, which is also how effects ask for it. */
  const gchar *label;
  /* For an analyser that finds nothing without settings: an example of them, as it would be written
   * among the effects. NULL for the others. */
  const gchar *example;
} GlfxAnalyserInfo;

extern const GlfxAnalyserInfo glfx_analysers[GLFX_N_ANALYSERS];

/* The analysers whose labels @roi names. "*" names none. */
GlfxAnalyserSet glfx_analysers_for_roi (const gchar *roi);

/* Whether @roi has no label but those of @set. */
gboolean glfx_analysers_cover_roi (GlfxAnalyserSet set, const gchar *roi);

/* Returns a full reference. The error says what to install. */
GstElement *glfx_analyser_new (GlfxAnalyserKind kind, GError **error);

/* Runs the analyser on @picture, and returns whether it finds a box. It is also TRUE if the
 * analyser cannot be run. */
gboolean glfx_analyser_may_find (GlfxAnalyserKind kind, const GlfxImageFile *picture);
