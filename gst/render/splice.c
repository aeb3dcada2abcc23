#include "render/splice.h"

#include "shaders.h"

static const gchar preamble[] = "#ifdef GL_ES\n"
                                "precision highp float;\n"
                                "precision highp int;\n"
                                "precision highp sampler2D;\n"
                                "#endif\n"
                                /* Older GLSL numbers the #line itself, not the line after it. */
                                "#if defined GL_ES || __VERSION__ >= 330\n"
                                "#define GLFX_FIRST_LINE 1\n"
                                "#else\n"
                                "#define GLFX_FIRST_LINE 0\n"
                                "#endif\n"
                                "varying vec2 glfx_point;\n"
                                "uniform float glfx_gain;\n";

/* It has no padding, so that its bytes can be compared. */
typedef struct {
  const GlfxSnippet *snippet;
  gint inputs[GLFX_MAX_INPUTS];
  gint constants[GLFX_MAX_CONSTANTS];
} PartKey;

/* The place in the list of an input, or -1. */
static gint
find_input (const GlfxPicture *part, guint slot)
{
  return part->inputs[slot] ? (gint) glfx_picture_resolve (part->inputs[slot])->place : -1;
}

GBytes *
glfx_splice_get_key (const GPtrArray *parts)
{
  PartKey *keys = g_new0 (PartKey, parts->len);

  for (guint i = 0; i < parts->len; i++) {
    const GlfxPicture *part = parts->pdata[i];

    keys[i].snippet = part->snippet;
    memcpy (keys[i].constants, part->constants, sizeof part->constants);
    for (guint slot = 0; slot < part->snippet->n_inputs; slot++)
      keys[i].inputs[slot] = find_input (part, slot);
  }
  return g_bytes_new_take (keys, parts->len * sizeof *keys);
}

gchar *
glfx_splice_name (const GlfxPicture *part, const gchar *name)
{
  return g_strdup_printf ("n%u_%s", part->place, name);
}

static void
write_value (GString *out, gint place)
{
  if (place < 0)
    g_string_append (out, "vec4 (0.0)");
  else
    g_string_append_printf (out, "v%d", place);
}

/* Works out a part at p, after what it needs. A value that is used twice is worked out once. */
static void
write_evaluation (GString *out, const GPtrArray *parts, gint place, gboolean *written)
{
  if (place < 0 || written[place])
    return;
  written[place] = TRUE;

  const GlfxPicture *part = parts->pdata[place];
  guint n_arguments = 0;
  while (n_arguments < part->snippet->n_inputs && !part->snippet->inputs[n_arguments].sampled)
    write_evaluation (out, parts, find_input (part, n_arguments++), written);

  g_string_append_printf (out, "  vec4 v%d = n%d_effect (p", place, place);
  for (guint slot = 0; slot < n_arguments; slot++) {
    g_string_append (out, ", ");
    write_value (out, find_input (part, slot));
  }
  g_string_append (out, ");\n");
}

static void
write_function (GString *out, const gchar *name, const GPtrArray *parts, gint place)
{
  g_autofree gboolean *written = g_new0 (gboolean, parts->len);

  g_string_append_printf (out, "vec4 %s (vec2 p) {\n", name);
  write_evaluation (out, parts, place, written);
  g_string_append (out, "  return ");
  write_value (out, place);
  g_string_append (out, ";\n}\n");
}

gchar *
glfx_splice (const GPtrArray *parts)
{
  GString *out = g_string_new (preamble);

  g_string_append (out, glfx_library_glsl);
  for (guint i = 0; i < parts->len; i++) {
    const GlfxPicture *part = parts->pdata[i];
    const GlfxSnippet *snippet = part->snippet;
    g_autofree gchar *prefix = glfx_splice_name (part, "");

    g_string_append (out, "#line GLFX_FIRST_LINE\n");
    glfx_snippet_write (snippet, prefix, part->constants, out);
    for (guint slot = 0; slot < snippet->n_inputs; slot++) {
      g_autofree gchar *name = glfx_splice_name (part, snippet->inputs[slot].name);

      if (snippet->inputs[slot].sampled)
        write_function (out, name, parts, find_input (part, slot));
    }
  }
  write_function (out, "glfx_picture", parts, parts->len - 1);
  g_string_append (out, "void main () { gl_FragColor = glfx_gain * glfx_picture (glfx_point); }\n");
  return g_string_free (out, FALSE);
}
