/* An output file. It is written under a hidden name, and renamed only when it is complete. */
#pragma once

#include "job.h"

typedef struct {
  const gchar *name; /* As the user gave it. */
  gchar *target;     /* The same, with links followed. */
  gchar *path;       /* Where to write. */
  gint fd;
  gboolean overwrite;
} Draft;

/* Refuses a path that is, under whatever name, one that the job reads. */
Draft *draft_new (const gchar *path, const Job *job, GError **error);
gboolean draft_write (const Draft *self, const GString *text, GError **error);
gboolean draft_commit (Draft *self, GError **error);

/* Deletes the draft unless it was committed. */
void draft_free (Draft *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Draft, draft_free)
