/* The uniforms of a linked program, one slot for each element of an array. */
#pragma once

#include "render/program.h"

typedef struct {
  /* The uniform's name. The elements of an array all have the array's name. */
  gchar *name;
  guint index;
  /* How many elements the array has in use, or 0 if there is no array. */
  guint length;
  const GlfxType *type;
  gint location;
  /* The declaration's value, the identity matrix, or zero. */
  gdouble initial[GLFX_MAX_TYPE_WIDTH];
} GlfxSlot;

/* Returns an array of GlfxSlot, or NULL if the program has a type that cannot be given a value. */
GArray *glfx_slots_read (const GlfxProgram *program, GError **error);
