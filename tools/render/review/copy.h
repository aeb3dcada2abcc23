/* A small copy of IN, for a browser that could not play IN itself. */
#pragma once

#include "input/input.h"
#include "review/boxlog.h"

/* Whether every browser plays @input, with the pixels and the times that the effects have seen. */
gboolean copy_is_needless (const Input *input, const BoxLog *box_log);
/* Writes the copy to @path. Its time 0 is the job's `start`. */
gboolean copy_write (const gchar *path, const BoxLog *box_log, Session *session, GError **error);
