/* The output file. It is written under a hidden name, and gets its own only when complete. */
#pragma once

#include <glib.h>

typedef struct {
  const gchar *path; /* As the user gave it. */
  gchar *target;     /* The same, with links followed. */
  gchar *draft;      /* Where to write. */
  gint draft_fd;
  gboolean overwrite;
} Output;

/* Refuses a path that is, under whatever name, one of the input paths. */
Output *output_new (const gchar *path, const GPtrArray *inputs, gboolean overwrite, GError **error);
gboolean output_write (const Output *output, const GByteArray *bytes, GError **error);
gboolean output_commit (Output *output, GError **error);

/* Deletes the draft unless it was committed. */
void output_free (Output *output);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Output, output_free)
