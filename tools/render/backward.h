/* glfxfollow goes only forward from its `at`. So a second glfxfollow gets the earlier frames in
 * reverse, and the boxes that it finds are attached to those frames as they enter the effects. */
#pragma once

#include "job.h"

/* Covers the frames of the job's input from @from on. */
gboolean backward_follow (const Job *job, gint64 from, GstElement *bin, GError **error);
