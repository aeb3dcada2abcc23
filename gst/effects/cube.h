/* Colour lookup tables in the .cube format of Adobe and DaVinci Resolve. */
#pragma once

#include <glib.h>

typedef struct {
  /* Points along each axis, or 0 if the file has no such table. */
  gint size;
  /* The inputs that the first and the last point stand for. */
  gfloat domain_min[3];
  gfloat domain_max[3];
  /* Red, green and blue of each point. In three dimensions, red's axis changes fastest. */
  GArray *values;
} GlfxCubeTable;

/* A cube has at least one of the two tables. If it has both, the 1D curves apply before the 3D
 * lattice. */
typedef struct {
  GlfxCubeTable curves;
  GlfxCubeTable lattice;
} GlfxCube;

#define GLFX_LUT_FORMATS "A LUT must be a .cube file, or a Hald, tiled or strip image"

GlfxCube *glfx_cube_new (void);
/* @data need not end in a zero. Errors start with "@name:LINE: ". */
GlfxCube *glfx_cube_parse (const gchar *data, gsize size, const gchar *name, GError **error);

void glfx_cube_free (GlfxCube *cube);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GlfxCube, glfx_cube_free)
