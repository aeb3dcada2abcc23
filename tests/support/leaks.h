/* Keeps LeakSanitizer to what happens after start-up. Without it, this does nothing. */
#pragma once

/* For main(), once GStreamer is initialised. */
void leaks_start_counting (void);
