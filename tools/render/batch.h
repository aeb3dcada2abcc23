/* Several inputs, into a folder. */
#pragma once

#include "render.h"

/* Renders each of @paths as the first of the job's inputs. The job's output is the folder. It goes
 * on after a failure, and lists them all at the end. */
gboolean batch_render (const Job *job, gchar **paths, Session *session, GError **error);
