/* Reads a lookup table from a .cube file or an image. */
#pragma once

#include "cube.h"

GlfxCube *glfx_lut_file_read (const gchar *path, GError **error);
