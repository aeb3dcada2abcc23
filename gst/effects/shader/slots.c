#include "effects/shader/slots.h"

#include "effects/shader/source.h"

#include <gst/gl/gstglfuncs.h>
#include <string.h>

/* GLSL ES allows no longer names. */
#define MAX_NAME 1024

/* The numbers are those that not every platform's headers have. */
static const GlfxSlotType types[] = {
  { "float", GL_FLOAT, GLFX_SLOT_FLOAT, 1, 1 },
  { "vec2", GL_FLOAT_VEC2, GLFX_SLOT_FLOAT, 1, 2 },
  { "vec3", GL_FLOAT_VEC3, GLFX_SLOT_FLOAT, 1, 3 },
  { "vec4", GL_FLOAT_VEC4, GLFX_SLOT_FLOAT, 1, 4 },
  { "int", GL_INT, GLFX_SLOT_INT, 1, 1 },
  { "ivec2", GL_INT_VEC2, GLFX_SLOT_INT, 1, 2 },
  { "ivec3", GL_INT_VEC3, GLFX_SLOT_INT, 1, 3 },
  { "ivec4", GL_INT_VEC4, GLFX_SLOT_INT, 1, 4 },
  { "uint", GL_UNSIGNED_INT, GLFX_SLOT_UINT, 1, 1 },
  { "uvec2", 0x8DC6, GLFX_SLOT_UINT, 1, 2 },
  { "uvec3", 0x8DC7, GLFX_SLOT_UINT, 1, 3 },
  { "uvec4", 0x8DC8, GLFX_SLOT_UINT, 1, 4 },
  { "bool", GL_BOOL, GLFX_SLOT_BOOL, 1, 1 },
  { "bvec2", GL_BOOL_VEC2, GLFX_SLOT_BOOL, 1, 2 },
  { "bvec3", GL_BOOL_VEC3, GLFX_SLOT_BOOL, 1, 3 },
  { "bvec4", GL_BOOL_VEC4, GLFX_SLOT_BOOL, 1, 4 },
  { "mat2", GL_FLOAT_MAT2, GLFX_SLOT_MATRIX, 2, 2 },
  { "mat3", GL_FLOAT_MAT3, GLFX_SLOT_MATRIX, 3, 3 },
  { "mat4", GL_FLOAT_MAT4, GLFX_SLOT_MATRIX, 4, 4 },
  { "mat2x3", 0x8B65, GLFX_SLOT_MATRIX, 2, 3 },
  { "mat2x4", 0x8B66, GLFX_SLOT_MATRIX, 2, 4 },
  { "mat3x2", 0x8B67, GLFX_SLOT_MATRIX, 3, 2 },
  { "mat3x4", 0x8B68, GLFX_SLOT_MATRIX, 3, 4 },
  { "mat4x2", 0x8B69, GLFX_SLOT_MATRIX, 4, 2 },
  { "mat4x3", 0x8B6A, GLFX_SLOT_MATRIX, 4, 3 },
  { "sampler2D", GL_SAMPLER_2D, GLFX_SLOT_SAMPLER, 1, 1 },
};

typedef void (GSTGLAPI *SendMatrix) (GLint, GLsizei, GLboolean, const GLfloat *);
typedef void (GSTGLAPI *SendUnsigned) (GLint, GLsizei, const GLuint *);

static const GlfxSlotType *
find_type (GLenum gl_type)
{
  for (gsize i = 0; i < G_N_ELEMENTS (types); i++) {
    if (types[i].gl_type == gl_type)
      return &types[i];
  }
  return NULL;
}

static void
read_initial (const GstGLFuncs *gl, guint program, GlfxSlot *slot)
{
  GLfloat numbers[GLFX_SLOT_MAX_NUMBERS] = { 0 };
  gboolean is_unset = TRUE;

  gl->GetUniformfv (program, slot->location, numbers);
  for (guint i = 0; i < GLFX_SLOT_MAX_NUMBERS; i++) {
    slot->initial[i] = numbers[i];
    is_unset &= numbers[i] == 0;
  }
  if (is_unset && slot->type->kind == GLFX_SLOT_MATRIX) {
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

  const GlfxSlotType *type = find_type (gl_type);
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
glfx_slots_read (GstGLContext *context, guint program, GError **error)
{
  g_autoptr (GArray) slots = g_array_new (FALSE, FALSE, sizeof (GlfxSlot));
  GLint n_uniforms = 0;

  g_array_set_clear_func (slots, clear_slot);
  context->gl_vtable->GetProgramiv (program, GL_ACTIVE_UNIFORMS, &n_uniforms);
  for (gint i = 0; i < n_uniforms; i++) {
    if (!add_uniform (slots, context->gl_vtable, program, i, error))
      return NULL;
  }
  return g_steal_pointer (&slots);
}

/* GStreamer's table of functions lacks the rarer ones. A program that has the type has them. */
static gpointer
look_up_sender (GstGLContext *context, const GlfxSlotType *type)
{
  g_autofree gchar *name = type->kind == GLFX_SLOT_UINT
      ? g_strdup_printf ("glUniform%uuiv", type->rows)
      : g_strdup_printf ("glUniformMatrix%ux%ufv", type->columns, type->rows);

  return gst_gl_context_get_proc_address (context, name);
}

void
glfx_slot_send (const GlfxSlot *slot, GstGLContext *context, const gdouble *numbers)
{
  const GstGLFuncs *gl = context->gl_vtable;
  const GlfxSlotType *type = slot->type;
  GLfloat floats[GLFX_SLOT_MAX_NUMBERS];
  GLint integers[GLFX_SLOT_MAX_NUMBERS];
  GLuint naturals[GLFX_SLOT_MAX_NUMBERS];

  for (guint i = 0; i < glfx_slot_count_numbers (slot); i++) {
    floats[i] = numbers[i];
    integers[i] = CLAMP (numbers[i], G_MININT32, G_MAXINT32);
    naturals[i] = CLAMP (numbers[i], 0, G_MAXUINT32);
  }

  if (type->kind == GLFX_SLOT_MATRIX) {
    const SendMatrix square[] = { gl->UniformMatrix2fv, gl->UniformMatrix3fv,
      gl->UniformMatrix4fv };
    SendMatrix send = type->rows == type->columns ? square[type->rows - 2]
                                                  : (SendMatrix) look_up_sender (context, type);
    send (slot->location, 1, GL_FALSE, floats);
  } else if (type->kind == GLFX_SLOT_UINT) {
    SendUnsigned send = look_up_sender (context, type);
    send (slot->location, 1, naturals);
  } else if (type->kind == GLFX_SLOT_FLOAT) {
    void (GSTGLAPI *const send[]) (GLint, GLsizei, const GLfloat *) = { gl->Uniform1fv,
      gl->Uniform2fv, gl->Uniform3fv, gl->Uniform4fv };
    send[type->rows - 1](slot->location, 1, floats);
  } else {
    void (GSTGLAPI *const send[]) (GLint, GLsizei, const GLint *) = { gl->Uniform1iv,
      gl->Uniform2iv, gl->Uniform3iv, gl->Uniform4iv };
    send[type->rows - 1](slot->location, 1, integers);
  }
}
