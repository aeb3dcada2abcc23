/* Finds secrets in a line of text. Letters are often misread, so each rule forgives, and errs
 * toward hiding. */
#pragma once

#include <gst/gst.h>

typedef enum {
  GLFX_SECRET_EMAIL,
  GLFX_SECRET_IP,
  GLFX_SECRET_CARD,
  GLFX_SECRET_KEY,
  GLFX_SECRET_WORDS,
  GLFX_SECRET_PATTERN,
  GLFX_N_SECRETS,
} GlfxSecretKind;

extern const gchar *const glfx_secret_labels[GLFX_N_SECRETS];

typedef struct {
  GlfxSecretKind kind;
  /* In bytes of the line. */
  gsize start, end;
} GlfxSecret;

/* It never changes, so any thread may use it. */
typedef struct GlfxRules GlfxRules;

/* @words are separated by commas. Either may be NULL. */
GlfxRules *glfx_rules_new (const gchar *words, const gchar *pattern, GError **error);
void glfx_rules_free (GlfxRules *self);

/* Whether the rules look for this @kind. Words and patterns are sought only if they were given. */
gboolean glfx_rules_seek (const GlfxRules *self, GlfxSecretKind kind);
/* Returns a GArray of GlfxSecret. */
GArray *glfx_rules_apply (const GlfxRules *self, const gchar *line);
