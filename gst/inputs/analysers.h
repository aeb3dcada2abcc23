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
  /* It gives a mask, and all before it give boxes. */
  GLFX_PERSON,
  GLFX_N_ANALYSERS,
} GlfxAnalyserKind;

/* A bit for each GlfxAnalyserKind. */
typedef guint GlfxAnalyserSet;

typedef struct {
  const gchar *factory;
  /* The label on the marks that it leaves, which is also how effects ask for it. */
  const gchar *label;
  /* For one that finds nothing with its default settings: how to name it among the effects. */
  const gchar *example;
} GlfxAnalyserInfo;

extern const GlfxAnalyserInfo glfx_analysers[GLFX_N_ANALYSERS];

/* Those whose labels @roi names. "*" names none. */
GlfxAnalyserSet glfx_analysers_for_roi (const gchar *roi);

/* Whether @roi has no label but those of @set. */
gboolean glfx_analysers_cover_roi (GlfxAnalyserSet set, const gchar *roi);

/* Returns a full reference. The error says what to install. */
GstElement *glfx_analyser_new (GlfxAnalyserKind kind, GError **error);

/* Whether it finds a box in @picture. That is also TRUE if it cannot look. */
gboolean glfx_analyser_may_find (GlfxAnalyserKind kind, const GlfxImageFile *picture);
