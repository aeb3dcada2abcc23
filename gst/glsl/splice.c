#include "glsl/splice.h"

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

GBytes *
glfx_splice_get_key (const GArray *parts)
{
  GByteArray *bytes = g_byte_array_new ();

  for (guint i = 0; i < parts->len; i++) {
    const GlfxPart *part = &g_array_index (parts, GlfxPart, i);

    g_byte_array_append (bytes, (const guint8 *) &part->snippet->serial, sizeof (guint));
    g_byte_array_append (bytes, (const guint8 *) part->inputs, sizeof part->inputs);
    g_byte_array_append (bytes, (const guint8 *) part->constants, sizeof part->constants);
    g_byte_array_append (bytes, (const guint8[]){ part->fixed != NULL, part->has_patches }, 2);
    if (part->fixed)
      g_byte_array_append (
          bytes, (const guint8 *) part->fixed, part->snippet->n_numbers * sizeof (gdouble));
  }
  return g_byte_array_free_to_bytes (bytes);
}

gchar *
glfx_splice_name (guint part, const gchar *name)
{
  return g_strdup_printf ("n%u_%s", part, name);
}

static void
write_value (GString *out, gint place)
{
  if (place < 0)
    g_string_append (out, "vec4 (0.0)");
  else
    g_string_append_printf (out, "v%d", place);
}

/* Writes the statement that evaluates a part at p, after those for its arguments. A part that is
 * used twice is evaluated once. */
static void
write_evaluation (GString *out, const GArray *parts, gint place, gboolean *written)
{
  if (place < 0 || written[place])
    return;
  written[place] = TRUE;

  const GlfxPart *part = &g_array_index (parts, GlfxPart, place);
  guint n_arguments = 0;
  while (n_arguments < part->snippet->n_inputs && !part->snippet->inputs[n_arguments].sampled)
    write_evaluation (out, parts, part->inputs[n_arguments++], written);

  g_string_append_printf (out, "  vec4 v%d = n%d_effect (p", place, place);
  for (guint slot = 0; slot < n_arguments; slot++) {
    g_string_append (out, ", ");
    write_value (out, part->inputs[slot]);
  }
  g_string_append (out, ");\n");
}

static void
write_function (GString *out, const gchar *name, const GArray *parts, gint place)
{
  g_autofree gboolean *written = g_new0 (gboolean, parts->len);

  g_string_append_printf (out, "vec4 %s (vec2 p) {\n", name);
  write_evaluation (out, parts, place, written);
  g_string_append (out, "  return ");
  write_value (out, place);
  g_string_append (out, ";\n}\n");
}

/* The vertex shader's code for passing uniforms on as varyings. */
typedef struct {
  GString *declarations, *assignments;
  /* How many more numbers the varyings can hold. */
  guint room;
} Relay;

static void
relay_uniform (Relay *relay, const gchar *type, const gchar *name)
{
  g_string_append_printf (relay->declarations, "uniform %s %s;\nvarying %s " GLFX_RELAYED "%s;\n",
      type, name, type, name);
  g_string_append_printf (relay->assignments, " " GLFX_RELAYED "%s = %s;", name, name);
}

static void
write_library (GString *out, Relay *relay)
{
  static const gchar *const uniforms[][2] = { { "vec2", "frame_size" }, { "vec2", "pixel_shape" },
    { "float", "time" } };

  if (relay->room == 0) {
    g_string_append (out, glfx_library_glsl);
    return;
  }
  for (gsize i = 0; i < G_N_ELEMENTS (uniforms); i++) {
    relay_uniform (relay, uniforms[i][0], uniforms[i][1]);
    g_string_append_printf (out, "#define %s " GLFX_RELAYED "%s\n", uniforms[i][1], uniforms[i][1]);
  }
  /* The macros turn the library's own declarations into those of the varyings. */
  g_string_append_printf (out, "#define uniform varying\n%s#undef uniform\n", glfx_library_glsl);
}

/* Relays as many of a part's uniforms as fit, and returns a mask with a bit for each of them. */
static guint32
relay_part (Relay *relay, GString *out, const GlfxPart *part, guint index)
{
  const GArray *uniforms = part->snippet->uniforms;
  guint32 relayed = 0;

  for (guint i = 0; i < MIN (uniforms->len, 32) && !part->fixed; i++) {
    const GlfxUniform *uniform = &g_array_index (uniforms, GlfxUniform, i);
    g_autofree gchar *name = glfx_splice_name (index, uniform->name);

    if (part->has_patches && g_str_equal (uniform->name, "box")) {
      g_string_append_printf (relay->declarations,
          "attribute vec4 glfx_box;\nvarying vec4 " GLFX_RELAYED "%s;\n", name);
      g_string_append_printf (relay->assignments, " " GLFX_RELAYED "%s = glfx_box;", name);
    } else if (uniform->type->kind == GLFX_KIND_FLOAT && uniform->length == 1 &&
        uniform->type->rows < relay->room) {
      relay_uniform (relay, uniform->type->name, name);
      relay->room -= uniform->type->rows;
    } else {
      continue;
    }
    g_string_append_printf (out, "varying %s " GLFX_RELAYED "%s;\n", uniform->type->name, name);
    relayed |= 1U << i;
  }
  return relayed;
}

GlfxSources
glfx_splice (const GArray *parts, const gchar *canary, guint n_relayed)
{
  g_autoptr (GString) declarations = g_string_new (NULL), assignments = g_string_new (NULL);
  Relay relay = { declarations, assignments, n_relayed };
  GString *out = g_string_new (preamble);

  write_library (out, &relay);
  for (guint i = 0; i < parts->len; i++) {
    const GlfxPart *part = &g_array_index (parts, GlfxPart, i);
    const GlfxSnippet *snippet = part->snippet;
    g_autofree gchar *prefix = glfx_splice_name (i, "");

    const guint32 relayed = relay_part (&relay, out, part, i);
    g_string_append (out, "#line GLFX_FIRST_LINE\n");
    glfx_snippet_write (snippet, prefix, part->constants, part->fixed, relayed, out);
    for (guint slot = 0; slot < snippet->n_inputs; slot++) {
      g_autofree gchar *name = glfx_splice_name (i, snippet->inputs[slot].name);

      if (snippet->inputs[slot].sampled)
        write_function (out, name, parts, part->inputs[slot]);
    }
  }
  write_function (out, "glfx_picture", parts, parts->len - 1);
  g_string_append_printf (out,
      "uniform float glfx_canary;\nvoid main () { gl_FragColor = %s ? %s : glfx_picture "
      "(glfx_point); }\n",
      canary ? "glfx_canary > 0.0" : "false", canary ? canary : "vec4 (0.0)");
  return (GlfxSources){ g_strdup_printf ("%s#define GLFX_RELAY %s\n%s", declarations->str,
                            assignments->str, glfx_quad_vert),
    g_string_free (out, FALSE) };
}
