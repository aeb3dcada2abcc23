/* The uniforms of a linked program, one slot for each element of an array. */
#pragma once

#include <gst/gl/gl.h>

#define GLFX_SLOT_MAX_NUMBERS 16

typedef enum {
  GLFX_SLOT_FLOAT,
  GLFX_SLOT_MATRIX,
  GLFX_SLOT_INT,
  GLFX_SLOT_UINT,
  GLFX_SLOT_BOOL,
  GLFX_SLOT_SAMPLER,
} GlfxSlotKind;

typedef struct {
  /* As in GLSL. */
  const gchar *name;
  guint gl_type;
  GlfxSlotKind kind;
  guint columns;
  guint rows;
} GlfxSlotType;

typedef struct {
  /* For an element of an array, the array's. */
  gchar *name;
  guint index;
  /* How many elements the array has in use, or 0 if there is no array. */
  guint length;
  const GlfxSlotType *type;
  gint location;
  /* The declaration's value, the identity matrix, or zero. */
  gdouble initial[GLFX_SLOT_MAX_NUMBERS];
} GlfxSlot;

/* Returns an array of GlfxSlot, or NULL if the program has a type that cannot be given a value. */
GArray *glfx_slots_read (GstGLContext *context, guint program, GError **error);

static inline guint
glfx_slot_count_numbers (const GlfxSlot *slot)
{
  return slot->type->columns * slot->type->rows;
}

/* Sets the uniform of the program that is in use. A sampler's number is its texture unit. */
void glfx_slot_send (const GlfxSlot *slot, GstGLContext *context, const gdouble *numbers);
