/* Chooses among the sizes, rates and formats that a real camera offers. */
#pragma once

#include "job.h"

gboolean path_is_device (const gchar *path);

/* Returns the caps of the best mode of the job's input, or of the best in the job's size. */
GstCaps *mode_choose (const Job *job, GError **error);
