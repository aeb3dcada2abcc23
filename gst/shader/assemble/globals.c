#include "shader/assemble/globals.h"

/* add_guarded() copies a declaration's qualifiers and type once for each name in it. These limit
 * the length of that text and the number of copies. */
#define MAX_SHARED_BYTES 256
#define MAX_GUARDS 4096

static const struct {
  const gchar *qualifier;
  const gchar *type;
  const gchar *name;
  const gchar *size;
} inputs[] = {
  { "attribute", "vec4", "a_position", "" },
  { "attribute", "vec2", "a_texcoord", "" },
  { "varying", "vec2", "v_texcoord", "" },
  { "uniform", "sampler2D", "tex", "" },
  { "uniform", "sampler2D", "previous", "" },
  { "uniform", "float", "time", "" },
  { "uniform", "float", "width", "" },
  { "uniform", "float", "height", "" },
  { "uniform", "vec2", "pointer", "" },
  { "uniform", "sampler2D", "iChannel0", "" },
  { "uniform", "sampler2D", "iChannel1", "" },
  { "uniform", "sampler2D", "iChannel2", "" },
  { "uniform", "sampler2D", "iChannel3", "" },
  { "uniform", "vec3", "iChannelResolution", "[4]" },
  { "uniform", "float", "iChannelTime", "[4]" },
  { "uniform", "vec4", "iDate", "" },
  { "uniform", "int", "iFrame", "" },
  { "uniform", "float", "iFrameRate", "" },
  { "uniform", "float", "iGlobalTime", "" },
  { "uniform", "vec4", "iMouse", "" },
  { "uniform", "vec3", "iResolution", "" },
  { "uniform", "float", "iSampleRate", "" },
  { "uniform", "float", "iTime", "" },
  { "uniform", "float", "iTimeDelta", "" },
};

static gboolean
is_shared_with_outside (const GlfxStatement *statement)
{
  return statement->kind == GLFX_STATEMENT_UNIFORM || statement->kind == GLFX_STATEMENT_INTERFACE;
}

/* The next name that @statement declares, from the token @from on, or its end. */
static guint
find_name (const GlfxCode *code, const GlfxStatement *statement, guint from)
{
  while (from < statement->end && !glfx_statement_declares (statement, code->tokens, from))
    from++;
  return from;
}

static GHashTable *
list_names (const GlfxCode *code, gboolean with_macros)
{
  GHashTable *globals = glfx_token_table_new (g_free);

  for (guint i = 0; i < code->statements->len; i++) {
    const GlfxStatement *statement = glfx_code_statement (code, i);
    guint first = find_name (code, statement, statement->start);

    if (statement->kind == GLFX_STATEMENT_MACRO
            ? !with_macros
            : glfx_code_token (code, statement->start)->depth > 0)
      continue;
    for (guint name = first; name < statement->end; name = find_name (code, statement, name + 1)) {
      const GlfxToken *token = glfx_code_token (code, name);
      GlfxGlobal *known = g_hash_table_lookup (globals, token);
      GlfxGlobal global = { .statement = statement, .name = name, .type = first - 1 };

      if (!known)
        g_hash_table_insert (globals, (gpointer) token, g_memdup2 (&global, sizeof global));
      else if (!known->repeat)
        known->repeat = name;
    }
  }
  return globals;
}

GHashTable *
glfx_list_globals (const GlfxCode *code)
{
  return list_names (code, TRUE);
}

/* Macros do not count as declarations here, because one may use the input whose name it takes, as
 * in "#define iTime (1.5 * iTime)". */
GlfxCode *
glfx_declare_inputs (const GlfxCode *code, gboolean is_vertex)
{
  g_autoptr (GHashTable) globals = list_names (code, FALSE);
  GlfxCode *result = glfx_code_new ();

  for (gsize i = 0; i < G_N_ELEMENTS (inputs); i++) {
    const GlfxGlobal *own = glfx_token_table_lookup (globals, inputs[i].name);
    guint first_use = glfx_code_find (code, inputs[i].name);
    /* A modifier's header may use what the main shader declares further down. */
    gboolean comes_late = own && own->name > first_use && is_shared_with_outside (own->statement) &&
        glfx_token_is (glfx_code_token (code, own->type), inputs[i].type);

    if (first_use < code->tokens->len && (!own || comes_late) &&
        (is_vertex || !g_str_equal (inputs[i].qualifier, "attribute")))
      glfx_code_add (result, "%s %s %s%s;\n", inputs[i].qualifier, inputs[i].type, inputs[i].name,
          inputs[i].size);
  }
  glfx_code_copy (result, code, 0, code->tokens->len);
  return glfx_code_seal (result);
}

/* The number of names in @statement if any is declared twice, and else 0. */
static guint
count_guards (const GlfxCode *code, const GlfxStatement *statement, GHashTable *globals)
{
  const GlfxToken *first = glfx_code_token (code, statement->start);
  const GlfxToken *name = glfx_code_token (code, find_name (code, statement, statement->start));
  gboolean repeats = FALSE;
  guint n_names = 0;

  if (!is_shared_with_outside (statement) || name->text - first->text > MAX_SHARED_BYTES)
    return 0;
  for (guint i = statement->start; i < statement->end; i++) {
    const GlfxToken *token = glfx_code_token (code, i);

    if (token->in_directive || glfx_token_is (token, "{"))
      return 0;
    if (glfx_statement_declares (statement, code->tokens, i)) {
      const GlfxGlobal *global = g_hash_table_lookup (globals, token);

      repeats |= global && global->repeat;
      n_names++;
    }
  }
  return repeats ? n_names : 0;
}

/* Writes each name's declaration inside an #ifndef guard. Only the preprocessor knows which
 * declarations are in force, and this way it keeps the first of those. A declaration with another
 * type gets another guard, so the compiler reports the clash. */
static void
add_guarded (GlfxCode *result, const GlfxCode *code, const GlfxStatement *statement)
{
  guint first = find_name (code, statement, statement->start);
  const GlfxToken *type = glfx_code_token (code, first - 1);

  /* Steps back over the brackets in "float[3] weights". */
  if (type->kind != GLFX_TOKEN_NAME && first - statement->start >= 4)
    type -= 3;
  for (guint name = first, next; name < statement->end; name = next) {
    const GlfxToken *token = glfx_code_token (code, name);
    g_autofree gchar *guard = g_strdup_printf ("glfx_has_%u%.*s%.*s", statement->kind,
        (gint) type->length, type->text, (gint) token->length, token->text);

    next = find_name (code, statement, name + 1);
    glfx_code_add (result, "#ifndef %s\n#define %s\n", guard, guard);
    glfx_code_copy (result, code, statement->start, first);
    glfx_code_copy (result, code, name, next - 1);
    glfx_code_add (result, ";\n#endif\n");
  }
}

GlfxCode *
glfx_merge_declarations (const GlfxCode *code)
{
  g_autoptr (GHashTable) globals = glfx_list_globals (code);
  GlfxCode *result = glfx_code_new ();
  guint total = 0;

  for (guint i = 0; i < code->statements->len; i++) {
    const GlfxStatement *statement = glfx_code_statement (code, i);
    const guint n_guards = count_guards (code, statement, globals);

    total += n_guards;
    if (n_guards > 0 && total <= MAX_GUARDS)
      add_guarded (result, code, statement);
    else
      glfx_code_copy (result, code, statement->start, statement->end);
  }
  return glfx_code_seal (result);
}

/* The size in "name[4]", or in "name[N]" after a single "#define N 4" or "const int N = 4;". */
static guint
get_length (const GlfxCode *code, const GlfxGlobal *array, GHashTable *globals)
{
  const GlfxToken *name = glfx_code_token (code, array->name);

  if (array->repeat || !glfx_token_is (name + 1, "[") || name[2].length == 0 ||
      !glfx_token_is (name + 3, "]"))
    return 0;

  const GlfxToken *size = name + 2;
  const GlfxGlobal *constant = g_hash_table_lookup (globals, size);
  if (constant && (!constant->repeat || constant->repeat > array->name)) {
    /* The value is the token after a macro's name, or the second after a constant's. It must be the
     * last but for a constant's ";". */
    const guint step = constant->statement->kind == GLFX_STATEMENT_MACRO ? 1 : 2;

    if (constant->name + 2 * step == constant->statement->end)
      size = glfx_code_token (code, constant->name + step);
  }
  return size->kind == GLFX_TOKEN_NUMBER ? g_ascii_strtoull (size->text, NULL, 0) : 0;
}

void
glfx_list_uniforms (const GlfxCode *code, GHashTable *lengths)
{
  g_autoptr (GHashTable) globals = glfx_list_globals (code);
  GHashTableIter iter;
  gpointer key, value;

  g_hash_table_iter_init (&iter, globals);
  while (g_hash_table_iter_next (&iter, &key, &value)) {
    const GlfxToken *name = key;
    const GlfxGlobal *global = value;

    if (global->statement->kind == GLFX_STATEMENT_UNIFORM)
      g_hash_table_insert (lengths, g_strndup (name->text, name->length),
          GUINT_TO_POINTER (get_length (code, global, globals)));
  }
}
