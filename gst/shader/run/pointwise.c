#include "shader/run/pointwise.h"

#include "render/pass.h"
#include "shader/assemble/conditionals.h"
#include "shader/assemble/globals.h"
#include "shader/assemble/modifier.h"
#include "shaders.h"

/* A longer modifier counts as costly: it is worked out once for each pixel, not each time that the
 * pixel is read. */
#define MAX_CHEAP_TOKENS 200

struct GlfxPointwise {
  gchar *text;
  GlfxSnippet *snippet;
  gboolean is_costly;
};

static gboolean
reads_own_pixel (const GlfxCode *code, guint index)
{
  static const gchar *const call[] = { "texture2D", "(", "tex", ",", "v_texcoord", ")" };

  for (guint i = 0; i < G_N_ELEMENTS (call); i++) {
    if (!glfx_token_is (glfx_code_token (code, index + i), call[i]))
      return FALSE;
  }
  return TRUE;
}

/* Whether the modifier reads no other pixel, and uses nothing that a snippet cannot. */
static gboolean
keeps_to_its_pixel (const GlfxCode *code)
{
  static const gchar *const barred[] = { "tex", "previous", "sampler2D", "iChannel0",
    "iChannelResolution", "dFdx", "dFdy", "fwidth", "discard", "varying", "version", "extension",
    "effect", NULL };

  for (guint i = 0; i < code->tokens->len; i++) {
    const GlfxToken *token = glfx_code_token (code, i);
    g_autofree gchar *word = g_strndup (token->text, token->length);

    if (reads_own_pixel (code, i))
      i += 5;
    else if (g_strv_contains (barred, word) || (token->in_directive && *word == ';') ||
        (glfx_token_is (token + 1, "v_texcoord") && g_str_equal (word, "vec2")))
      return FALSE;
  }
  return TRUE;
}

/* Counts the global variables. A pass may run a snippet several times for one fragment, and their
 * values would carry over, so a modifier that has any cannot be a snippet. */
static guint
count_variables (const GlfxCode *code)
{
  g_autoptr (GHashTable) globals = glfx_list_globals (code);
  GHashTableIter iter;
  gpointer value;
  guint count = 0;

  for (g_hash_table_iter_init (&iter, globals); g_hash_table_iter_next (&iter, NULL, &value);) {
    const GlfxGlobal *global = value;

    count += global->statement->kind == GLFX_STATEMENT_PLAIN &&
        !glfx_token_is (glfx_code_token (code, global->name + 1), "(");
  }
  return count;
}

static gchar *
write_snippet (const GlfxCode *modifier)
{
  static const gchar *const renames[] = { "gl_FragColor", "glfx_colour", "gl_FragCoord",
    "glfx_coord", "texture2D", "glfx_read", NULL };
  g_autoptr (GlfxCode) host = glfx_code_from_text (NULL, glfx_user_pointwise_glsl);
  g_autoptr (GlfxCode) whole = glfx_modifier_insert (modifier, host, NULL);

  if (!whole || count_variables (whole) > count_variables (host))
    return NULL;

  g_autoptr (GlfxCode) declared = glfx_declare_inputs (whole, FALSE);
  g_autoptr (GlfxCode) renamed = glfx_code_new ();
  glfx_code_copy_renamed (renamed, declared, 0, declared->tokens->len, renames);
  return g_strdup (glfx_code_seal (renamed)->text->str);
}

GlfxPointwise *
glfx_pointwise_new (GstGLContext *context, GlfxSource *const sources[GLFX_N_SOURCES])
{
  for (GlfxSourceRole role = 0; role < GLFX_N_SOURCES; role++) {
    if ((sources[role] != NULL) != (role == GLFX_SOURCE_MODIFIER))
      return NULL;
  }

  g_autoptr (GlfxCode) code = glfx_code_from_text (NULL, sources[GLFX_SOURCE_MODIFIER]->text);
  g_autoptr (GlfxPointwise) self = g_new0 (GlfxPointwise, 1);

  glfx_code_drop_dead_branches (code, (GlfxPreprocessor){ .is_complete = TRUE });
  self->text = keeps_to_its_pixel (code) ? write_snippet (code) : NULL;
  self->snippet = self->text ? glfx_snippet_parse (self->text, NULL) : NULL;
  self->is_costly = code->tokens->len > MAX_CHEAP_TOKENS || glfx_code_mentions (code, "for") ||
      glfx_code_mentions (code, "while");
  return self->snippet && self->snippet->n_inputs == 1 &&
          glfx_pass_try (context, self->snippet, NULL)
      ? g_steal_pointer (&self)
      : NULL;
}

void
glfx_pointwise_free (GlfxPointwise *pointwise)
{
  g_clear_pointer (&pointwise->snippet, glfx_snippet_free);
  g_free (pointwise->text);
  g_free (pointwise);
}

GlfxPicture *
glfx_pointwise_apply (const GlfxPointwise *pointwise, GlfxPicture *straight)
{
  const GlfxRect frame = straight->space->frame;
  GlfxPicture *picture = glfx_picture_new_from (straight->space, pointwise->snippet, "shader");

  glfx_picture_set_input (picture, "glfx_input", straight);
  glfx_picture_set_uniform (
      picture, "glfx_size", GLFX_FLOATS (frame.max[GLFX_X], frame.max[GLFX_Y]));
  picture->is_costly = pointwise->is_costly;
  return picture;
}
