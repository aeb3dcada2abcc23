#include "shader/run/slots.h"

#include "shader/assemble/source.h"

#include <gst/gl/gstglfuncs.h>

/* GLSL ES allows no longer names. */
#define MAX_NAME 1024

static const GlfxType *
find_type (GLenum gl_enum)
{
  const GlfxType *type = glfx_types;

  while (type->name && type->gl_enum != gl_enum)
    type++;
  return type->name ? type : NULL;
}

static void
read_initial (const GstGLFuncs *gl, guint program, GlfxSlot *slot)
{
  GLfloat numbers[GLFX_MAX_TYPE_WIDTH] = { 0 };
  gboolean is_unset = TRUE;

  gl->GetUniformfv (program, slot->location, numbers);
  for (guint i = 0; i < GLFX_MAX_TYPE_WIDTH; i++) {
    slot->initial[i] = numbers[i];
    is_unset &= numbers[i] == 0;
  }
  if (is_unset && slot->type->kind == GLFX_KIND_MATRIX) {
    for (guint i = 0; i < MIN (slot->type->columns, slot->type->rows); i++)
      slot->initial[i * slot->type->rows + i] = 1;
  }
}

static gboolean
add_uniform (GArray *slots, const GstGLFuncs *gl, guint program, guint uniform, GError **error)
{
  gchar name[MAX_NAME + 1] = "";
  GLint size = 0;
  GLenum gl_type = 0;

  gl->GetActiveUniform (program, uniform, sizeof name, NULL, &size, &gl_type, name);
  if (g_str_has_prefix (name, "gl_") || g_str_equal (name, "glfx_canary"))
    return TRUE;

  const GlfxType *type = find_type (gl_type);
  if (!type || gl->GetUniformLocation (program, name) < 0)
    return glfx_shader_fail (error,
        "The uniform %s cannot be given a value: it must be a number, a vector, a matrix or a "
        "sampler2D, outside any block",
        name);

  gboolean is_array = size > 1 || g_str_has_suffix (name, "[0]");
  if (g_str_has_suffix (name, "[0]"))
    *strrchr (name, '[') = '\0';
  for (gint i = 0; i < size; i++) {
    g_autofree gchar *element = g_strdup_printf ("%s[%d]", name, i);
    GlfxSlot slot = {
      .name = g_strdup (name),
      .index = i,
      .length = is_array ? size : 0,
      .type = type,
      .location = gl->GetUniformLocation (program, is_array ? element : name),
    };

    if (slot.location >= 0)
      read_initial (gl, program, &slot);
    g_array_append_val (slots, slot);
  }
  return TRUE;
}

static void
clear_slot (gpointer slot)
{
  g_free (((GlfxSlot *) slot)->name);
}

GArray *
glfx_slots_read (const GlfxProgram *program, GError **error)
{
  const GstGLFuncs *gl = program->context->gl_vtable;
  g_autoptr (GArray) slots = g_array_new (FALSE, FALSE, sizeof (GlfxSlot));
  GLint n_uniforms = 0;

  g_array_set_clear_func (slots, clear_slot);
  gl->GetProgramiv (program->handle, GL_ACTIVE_UNIFORMS, &n_uniforms);
  for (gint i = 0; i < n_uniforms; i++) {
    if (!add_uniform (slots, gl, program->handle, i, error))
      return NULL;
  }
  return g_steal_pointer (&slots);
}
