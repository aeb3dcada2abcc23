/* Renders a job into its files. */
#pragma once

#include "job.h"
#include "session.h"

gboolean render (const Job *job, Session *session, GError **error);
