/* Files for a test to hand to an element. They lie in one folder, which goes when the program ends.
 * Each function returns a path that stays valid until then, and is not to be freed. */
#pragma once

#include "picture.h"

/* Makes no file. */
const gchar *temp_path (const gchar *name);
const gchar *temp_text (const gchar *name, const gchar *text);
/* An 8-bit PNG with an alpha channel. */
const gchar *temp_png (const gchar *name, const Picture *picture);
/* A JPEG of the best quality, with an EXIF orientation from 1 (upright) to 8. */
const gchar *temp_jpeg (const gchar *name, const Picture *picture, guint8 orientation);

/* A file of the project, such as "shaders/library.glsl". */
const gchar *source_path (const gchar *name);

/* Runs a program in that folder. It must succeed. */
void run_program (const gchar *const *command);

/* For main(). */
void temp_folder_create (void);
void temp_folder_remove (void);
