#include "shader/assemble/assembly.h"

#include "render/canary.h"
#include "shader/assemble/conditionals.h"
#include "shader/assemble/globals.h"
#include "shader/assemble/modifier.h"
#include "shader/assemble/shadertoy.h"
#include "shaders.h"

/* Replaces @code by @next, which was made from it. */
static void
advance (GlfxCode **code, GlfxCode *next)
{
  glfx_code_free (*code);
  *code = next;
}

/* The token after the brace that opens main(), or 0. */
static guint
find_main (const GlfxCode *code)
{
  for (guint i = 0; i < code->statements->len; i++) {
    const GlfxStatement *statement = glfx_code_statement (code, i);
    const GlfxToken *first = glfx_code_token (code, statement->start);

    if (glfx_token_is (first, "void") && glfx_token_is (first + 1, "main") &&
        glfx_token_is (glfx_code_token (code, statement->end - 1), "{"))
      return statement->end;
  }
  return 0;
}

static GlfxCode *
add_lines_at (const GlfxCode *code, guint token, const gchar *lines)
{
  GlfxCode *result = glfx_code_new ();

  glfx_code_copy (result, code, 0, token);
  glfx_code_add (result, "%s", lines);
  glfx_code_copy (result, code, token, code->tokens->len);
  return glfx_code_seal (result);
}

/* Whether it has mainImage() and no main() of its own. A macro called main is taken to be another
 * name for mainImage(). */
static gboolean
is_shadertoy (const GlfxCode *shader)
{
  g_autoptr (GHashTable) globals = glfx_list_globals (shader);
  const GlfxGlobal *entry = glfx_token_table_lookup (globals, "main");

  return glfx_code_mentions (shader, "mainImage") &&
      (!find_main (shader) || (entry && entry->statement->kind == GLFX_STATEMENT_MACRO));
}

static GlfxCode *
read_code (const gchar *name, const gchar *text, gboolean is_complete)
{
  GlfxCode *code = glfx_code_from_text (name, text);

  glfx_code_drop_dead_branches (code, (GlfxPreprocessor){ is_complete });
  return code;
}

/* Puts the format's prologue and Shadertoy's Common tab before @code, and the epilogue after it. */
static GlfxCode *
wrap (const GlfxCode *code, const GlfxSource *shader)
{
  g_autoptr (GlfxCode) common =
      shader->common ? glfx_code_from_text (shader->common->name, shader->common->text) : NULL;
  GlfxCode *result = glfx_code_new ();

  glfx_code_add (result, "%s", shader->prologue ? shader->prologue : "");
  if (common)
    glfx_code_copy (result, common, 0, common->tokens->len);
  glfx_code_copy (result, code, 0, code->tokens->len);
  glfx_code_add (result, "%s", shader->epilogue ? shader->epilogue : "");
  return glfx_code_seal (result);
}

/* Returns a main shader with its modifier in it, and raises @version to what they ask for. */
static GlfxCode *
combine (const GlfxSource *shader, const gchar *built_in, const GlfxSource *modifier,
    const GlfxCompiler *compiler, GlfxVersion *version, GError **error)
{
  const gboolean is_wrapped = shader && (shader->prologue || shader->common);
  g_autoptr (GlfxCode) code = read_code (
      shader ? shader->name : NULL, shader ? shader->text : built_in, !modifier && !is_wrapped);

  if (shader && !is_wrapped && !glfx_code_mentions (code, "main") && !is_shadertoy (code)) {
    (void) glfx_shader_fail (error,
        "%s: there is no main() or mainImage() in this; give a snippet as a modifier instead",
        shader->name);
    return NULL;
  }
  if (modifier) {
    g_autoptr (GlfxCode) snippet = read_code (modifier->name, modifier->text, !shader);
    advance (&code, glfx_modifier_insert (snippet, code, error));
  }
  if (!code)
    return NULL;
  if (is_wrapped)
    advance (&code, wrap (code, shader));
  glfx_code_drop_dead_branches (code, (GlfxPreprocessor){ .is_complete = TRUE });
  return glfx_version_raise (version, code, compiler, error) ? g_steal_pointer (&code) : NULL;
}

/* Whether the user's vertex shader never mentions v_texcoord. It then gets a line that sets it. */
static gboolean
lacks_texcoord (const GlfxSource *vertex)
{
  g_autoptr (GlfxCode) code = vertex ? read_code (NULL, vertex->text, TRUE) : NULL;

  return code && !glfx_code_mentions (code, "v_texcoord");
}

/* Adds the test of render/canary.h, which shows whether the GPU really runs the program. Only old
 * GPUs get it: newer ones have room for any shader, and their shaders' output need not be
 * gl_FragColor. */
static void
add_canary (GlfxCode **vertex, GlfxCode **fragment, const GlfxCompiler *compiler)
{
  if (!compiler->skips_draws || !find_main (*vertex) || !find_main (*fragment) ||
      glfx_code_mentions (*fragment, "gl_FragData"))
    return;
  advance (vertex,
      add_lines_at (*vertex, find_main (*vertex),
          "if (glfx_canary > 0.0) { gl_Position = glfx_corner; return; }\n"));
  advance (vertex,
      add_lines_at (*vertex, 0, "uniform float glfx_canary;\nattribute vec4 glfx_corner;\n"));
  advance (fragment,
      add_lines_at (*fragment, find_main (*fragment),
          "if (glfx_canary > 0.0) { gl_FragColor = " GLFX_CANARY_GLSL "; return; }\n"));
  advance (fragment, add_lines_at (*fragment, 0, "uniform float glfx_canary;\n"));
}

static void
finish (GlfxAssembly *assembly, GlfxCode **code, GlfxVersion version, const GlfxCompiler *compiler)
{
  gboolean is_vertex = code == &assembly->vertex;

  glfx_code_drop_dead_branches (*code, (GlfxPreprocessor){ TRUE, version.number, version.es });
  advance (code, glfx_declare_inputs (*code, is_vertex));
  glfx_list_uniforms (*code, assembly->uniforms);
  advance (code, glfx_merge_declarations (*code));
  advance (code, glfx_translate (*code, is_vertex, version, compiler));
}

GlfxAssembly *
glfx_assemble (
    GlfxSource *const sources[GLFX_N_SOURCES], const GlfxCompiler *compiler, GError **error)
{
  g_autoptr (GlfxAssembly) assembly = g_new0 (GlfxAssembly, 1);
  GlfxCode **vertex = &assembly->vertex, **fragment = &assembly->fragment;
  GlfxVersion version = compiler->prefers_newest ? compiler->newest : glfx_version_plain (compiler);

  assembly->uniforms = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  *vertex = combine (sources[GLFX_SOURCE_VERTEX], glfx_user_vertex_vert,
      sources[GLFX_SOURCE_VERTEX_MODIFIER], compiler, &version, error);
  if (!*vertex)
    return NULL;
  *fragment = combine (sources[GLFX_SOURCE_FRAGMENT], glfx_user_fragment_glsl,
      sources[GLFX_SOURCE_MODIFIER], compiler, &version, error);
  if (!*fragment)
    return NULL;

  const GlfxSource *given = sources[GLFX_SOURCE_FRAGMENT];
  assembly->is_shadertoy = (given && given->is_exported) || is_shadertoy (*fragment);
  if (assembly->is_shadertoy) {
    if (version.number == glfx_version_plain (compiler).number)
      version = glfx_version_shadertoy (compiler);
    advance (fragment, glfx_shadertoy_adapt (*fragment, given && given->is_buffer));
  }
  if (glfx_code_mentions (*fragment, "v_texcoord") && find_main (*vertex) &&
      lacks_texcoord (sources[GLFX_SOURCE_VERTEX]))
    advance (vertex, add_lines_at (*vertex, find_main (*vertex), "v_texcoord = a_texcoord;\n"));

  assembly->reads_levels = glfx_code_mentions (*fragment, "textureLod") ||
      glfx_code_mentions (*fragment, "texture2DLod") ||
      glfx_code_mentions (*fragment, "textureGrad");
  assembly->discards = glfx_code_mentions (*fragment, "discard");
  add_canary (vertex, fragment, compiler);
  finish (assembly, vertex, version, compiler);
  finish (assembly, fragment, version, compiler);
  g_hash_table_remove (assembly->uniforms, "glfx_canary");
  return g_steal_pointer (&assembly);
}

void
glfx_assembly_free (GlfxAssembly *assembly)
{
  g_clear_pointer (&assembly->vertex, glfx_code_free);
  g_clear_pointer (&assembly->fragment, glfx_code_free);
  g_hash_table_unref (assembly->uniforms);
  g_free (assembly);
}
