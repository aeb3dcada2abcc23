/* Compiles spliced shaders, keeps them, and runs them. */
#pragma once

#include "render/picture.h"

GHashTable *glfx_program_cache_new (void);
/* Bounds the cache, by dropping the programs that were used longest ago. */
void glfx_program_cache_trim (GHashTable *cache, guint64 this_frame);

/* Draws @rect of the picture over the canvas's target. */
void glfx_program_run (GlfxPicture *picture, GlfxRect rect);
