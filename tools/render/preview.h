/* Plays a file or a camera in a window, until Ctrl-C or until the window is closed. */
#pragma once

#include "job.h"
#include "session.h"

gboolean preview (const Job *job, Session *session, GError **error);
