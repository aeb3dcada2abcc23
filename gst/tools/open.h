#pragma once

#include "input.h"

/* The data waits for decoder_start(), which comes once the pads are linked and the pipeline runs.
 */
gboolean input_open (Input *input, GstBin *pipeline, GError **error);

/* Only after the pipeline has stopped. */
void input_clear (Input *input);
