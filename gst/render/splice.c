#include "render/splice.h"

#include "render/canary.h"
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
                                "varying vec2 glfx_point;\n";

/* It has no padding, so that its bytes can be compared. */
typedef struct {
  const GlfxSnippet *snippet;
  gsize n_fixed;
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
  GByteArray *bytes = g_byte_array_new ();

  for (guint i = 0; i < parts->len; i++) {
    const GlfxPicture *part = parts->pdata[i];
    PartKey key = { part->snippet, .n_fixed = part->fixed ? part->snippet->n_numbers : 0 };

    memcpy (key.constants, part->constants, sizeof part->constants);
    for (guint slot = 0; slot < part->snippet->n_inputs; slot++)
      key.inputs[slot] = find_input (part, slot);
    g_byte_array_append (bytes, (const guint8 *) &key, sizeof key);
    g_byte_array_append (bytes, (const guint8 *) part->numbers, key.n_fixed * sizeof (gfloat));
  }
  return g_byte_array_free_to_bytes (bytes);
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
glfx_splice (const GPtrArray *parts, gboolean has_canary)
{
  GString *out = g_string_new (preamble);

  g_string_append (out, glfx_library_glsl);
  for (guint i = 0; i < parts->len; i++) {
    const GlfxPicture *part = parts->pdata[i];
    const GlfxSnippet *snippet = part->snippet;
    g_autofree gchar *prefix = glfx_splice_name (part, "");

    g_string_append (out, "#line GLFX_FIRST_LINE\n");
    glfx_snippet_write (snippet, prefix, part->constants, part->fixed ? part->numbers : NULL, out);
    for (guint slot = 0; slot < snippet->n_inputs; slot++) {
      g_autofree gchar *name = glfx_splice_name (part, snippet->inputs[slot].name);

      if (snippet->inputs[slot].sampled)
        write_function (out, name, parts, find_input (part, slot));
    }
  }
  write_function (out, "glfx_picture", parts, parts->len - 1);
  g_string_append_printf (out,
      "uniform float glfx_canary;\nvoid main () { gl_FragColor = %sglfx_picture (glfx_point); }\n",
      has_canary ? "glfx_canary > 0.0 ? " GLFX_CANARY_GLSL " : " : "");
  return g_string_free (out, FALSE);
}
