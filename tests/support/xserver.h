/* A virtual X server, 640x480. */
#pragma once

/* Points DISPLAY at it, and has GStreamer draw through GLX. */
void x_server_start (void);
/* Does nothing if none runs. */
void x_server_stop (void);
