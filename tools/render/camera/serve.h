/* Feeds a virtual camera from a real one, or from a file that loops. */
#pragma once

#include "job.h"

/* Whether @output names a virtual camera, which need not exist. */
gboolean path_is_camera (const gchar *output);

/* Runs until it is interrupted. */
gboolean serve (const Job *job, Session *session, GError **error);
