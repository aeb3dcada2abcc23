/* One function for each parser, which aborts if the result is not sound, whatever the input. */
#pragma once

#include <glib.h>

typedef struct {
  /* Also the folder in inputs/ with its seeds, and with the inputs that have found faults. */
  const gchar *name;
  /* @text has a zero after its @size bytes. Returns whether the parser took it. */
  gboolean (*run) (const gchar *text, gsize size);
} FuzzTarget;

enum {
  FUZZ_N_TARGETS = 8
};

extern const FuzzTarget fuzz_targets[FUZZ_N_TARGETS];

/* Call once, after gst_init(). */
void fuzz_register_elements (void);
