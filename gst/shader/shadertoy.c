#include "shader/shadertoy.h"

#include "shader/globals.h"

/* Shadertoy defines this, and shaders take their cheaper paths when it is 0. */
static const gchar prologue[] = "#define HW_PERFORMANCE 0\n";

static const gchar main_start[] = "void main () {\n"
                                  "vec4 glfx_result = vec4 (0.0);\n"
                                  "mainImage (glfx_result, gl_FragCoord.xy);\n";

/* What a walk over the tokens outside directives has seen. */
typedef struct {
  const GlfxToken *previous;
  /* The type of the variables that are being declared, or NULL. */
  const GlfxToken *type;
  gboolean in_struct;
} Walk;

static gboolean
is_basic_type (const GlfxToken *token)
{
  static const gchar *const types[] = { "float", "int", "uint", "bool", "vec2", "vec3", "vec4",
    "ivec2", "ivec3", "ivec4", "mat2", "mat3", "mat4" };

  for (gsize i = 0; i < G_N_ELEMENTS (types); i++) {
    if (glfx_token_is (token, types[i]))
      return TRUE;
  }
  return FALSE;
}

static gboolean
ends_statement (const GlfxToken *token)
{
  return glfx_token_is (token, ";") || glfx_token_is (token, "{") || glfx_token_is (token, "}");
}

/* Steps onto the token at @index, and returns whether that is a variable with no first value. */
static gboolean
step (Walk *walk, const GlfxCode *code, guint index)
{
  const GlfxToken *token = glfx_code_token (code, index), *previous = walk->previous;
  const gboolean starts_statement =
      !previous || ends_statement (previous) || (index >= 2 && glfx_token_is (token - 2, "for"));

  walk->previous = token;
  if (glfx_token_is (token, "struct") || glfx_token_is (token, "}"))
    walk->in_struct = token->kind == GLFX_TOKEN_NAME;
  if (starts_statement) {
    walk->type = is_basic_type (token) && !walk->in_struct ? token : NULL;
    return FALSE;
  }
  return walk->type && token->kind == GLFX_TOKEN_NAME && token->depth == walk->type->depth &&
      (previous == walk->type || glfx_token_is (previous, ",")) &&
      (glfx_token_is (token + 1, ",") || glfx_token_is (token + 1, ";"));
}

static gboolean
is_result_qualifier (const GlfxCode *code, guint index)
{
  const GlfxToken *token = glfx_code_token (code, index);

  return index >= 2 && glfx_token_is (token, "out") && glfx_token_is (token - 2, "mainImage");
}

/* WebGL starts every variable at zero, and many shaders count on that. In GL it is undefined. */
static void
copy_zeroed (GlfxCode *result, const GlfxCode *code)
{
  g_autoptr (GHashTable) globals = glfx_list_globals (code);
  Walk walk = { NULL };
  guint copied = 0;

  for (guint i = 0; i < code->tokens->len; i++) {
    const GlfxToken *token = glfx_code_token (code, i);
    const GlfxGlobal *global = g_hash_table_lookup (globals, token);

    if (token->in_directive)
      continue;
    if (step (&walk, code, i) && !(global && global->statement->kind == GLFX_STATEMENT_MACRO)) {
      glfx_code_copy (result, code, copied, i + 1);
      glfx_code_add (result, "= %.*s (0)\n", (gint) walk.type->length, walk.type->text);
      copied = i + 1;
    } else if (is_result_qualifier (code, i)) {
      glfx_code_copy (result, code, copied, i);
      glfx_code_add (result, "inout\n");
      copied = i + 1;
    }
  }
  glfx_code_copy (result, code, copied, code->tokens->len);
}

GlfxCode *
glfx_shadertoy_adapt (const GlfxCode *code, gboolean keeps_alpha)
{
  GlfxCode *result = glfx_code_new ();

  glfx_code_add (result, "%s", prologue);
  copy_zeroed (result, code);
  glfx_code_add (result, "%sgl_FragColor = vec4 (glfx_result.rgb, %s);\n}\n", main_start,
      keeps_alpha ? "glfx_result.a" : "1.0");
  return glfx_code_seal (result);
}
