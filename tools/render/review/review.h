/* The page of --review. It is page/ with the findings in it as JSON, which boxes.js describes. */
#pragma once

#include "options.h"
#include "review/boxlog.h"

typedef struct Review Review;

/* Fails, before any work, if the job cannot be reviewed or the page cannot be written. */
Review *review_new (const Options *options, GError **error);
/* EFFECTS, with any analyser that only the page needs. */
const gchar *review_get_effects (const Review *self);
/* For each file that has been rendered. */
gboolean review_add (Review *self, const BoxLog *box_log, Session *session, GError **error);
/* Writes the page, if it has a file to show. */
gboolean review_finish (Review *self, GError **error);
void review_free (Review *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Review, review_free)
