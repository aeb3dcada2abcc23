/* The command line. */
#pragma once

#include "job.h"

typedef struct {
  Job job;
  /* The inputs, if the job's output is a folder. */
  GStrv batch;
  gboolean lists;
  gchar *described;
  /* For --review: the page, and the program with those of its options that shape OUT. */
  gchar *page;
  GStrv repeated;
  GStrv operands;
} Options;

/* Clear the options whether or not this succeeds. */
gboolean options_parse (Options *options, gint argc, gchar **argv, GError **error);
void options_clear (Options *options);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Options, options_clear)
