/* glfxfollow goes only forward from its `at`. This plays the frames before that to a second one,
 * last to first, and later puts what that has found on the frames as they go into the effects. */
#pragma once

#include "job.h"

/* Covers the frames of the job's input from @from on. */
gboolean backward_follow (const Job *job, gint64 from, GstElement *bin, GError **error);
