#include "shader/assemble/hoist.h"

typedef struct {
  const GlfxCode *code;
  /* A flag for each statement. */
  gboolean *hoisted;
  /* The names that hoisted statements use. */
  GHashTable *needed;
  /* For each macro, an array of the statements that define it. */
  GHashTable *macros;
} Plan;

/* An #if ... #endif that is being walked from its end. */
typedef struct {
  guint endif;
  gboolean needed;
} Conditional;

static GHashTable *
list_macros (const GlfxCode *code)
{
  GHashTable *macros = glfx_token_table_new ((GDestroyNotify) g_ptr_array_unref);

  for (guint i = 0; i < code->statements->len; i++) {
    const GlfxStatement *statement = glfx_code_statement (code, i);
    if (statement->kind != GLFX_STATEMENT_MACRO)
      continue;

    const GlfxToken *name = glfx_code_token (code, statement->start + 2);
    if (!g_hash_table_contains (macros, name))
      g_hash_table_insert (macros, (gpointer) name, g_ptr_array_new ());
    g_ptr_array_add (g_hash_table_lookup (macros, name), (gpointer) statement);
  }
  return macros;
}

/* Marks a statement as hoisted, and the names in it as needed. A macro is expanded where it is
 * used, so the names in the definitions of its macros are needed too. */
static void
hoist_statement (Plan *plan, guint index)
{
  g_autoptr (GPtrArray) unread = g_ptr_array_new ();

  plan->hoisted[index] = TRUE;
  g_ptr_array_add (unread, (gpointer) glfx_code_statement (plan->code, index));
  while (unread->len > 0) {
    const GlfxStatement *statement = g_ptr_array_steal_index (unread, unread->len - 1);

    for (guint i = statement->start; i < statement->end; i++) {
      const GlfxToken *token = glfx_code_token (plan->code, i);
      GPtrArray *definitions;

      if (token->kind == GLFX_TOKEN_NAME && g_hash_table_add (plan->needed, (gpointer) token) &&
          (definitions = g_hash_table_lookup (plan->macros, token)))
        g_ptr_array_extend (unread, definitions, NULL, NULL);
    }
  }
}

static gboolean
declares_needed_name (const Plan *plan, const GlfxStatement *statement)
{
  gboolean is_outer_constant = statement->kind == GLFX_STATEMENT_CONSTANT &&
      glfx_code_token (plan->code, statement->start)->depth == 0;

  if (statement->kind != GLFX_STATEMENT_MACRO && !is_outer_constant)
    return FALSE;
  for (guint i = statement->start; i < statement->end; i++) {
    if (glfx_statement_declares (statement, plan->code->tokens, i) &&
        g_hash_table_contains (plan->needed, glfx_code_token (plan->code, i)))
      return TRUE;
  }
  return FALSE;
}

static Conditional *
get_innermost (GArray *open)
{
  return &g_array_index (open, Conditional, open->len - 1);
}

/* A statement depends only on earlier ones, so one walk backward finds them all. */
static void
make_plan (Plan *plan, const gboolean *chosen)
{
  /* The first entry stands for the code outside any #if. */
  g_autoptr (GArray) open = g_array_new (FALSE, TRUE, sizeof (Conditional));

  g_array_set_size (open, 1);
  for (guint i = plan->code->statements->len; i-- > 0;) {
    const GlfxStatement *statement = glfx_code_statement (plan->code, i);
    Conditional around = *get_innermost (open);
    gboolean needed = chosen[i] || declares_needed_name (plan, statement);

    if (statement->kind == GLFX_STATEMENT_ENDIF) {
      g_array_append_vals (open, &(Conditional){ .endif = i }, 1);
    } else if (statement->kind == GLFX_STATEMENT_ELSE && open->len > 1) {
      needed = around.needed;
    } else if (statement->kind == GLFX_STATEMENT_IF && open->len > 1) {
      needed = plan->hoisted[around.endif] = around.needed;
      g_array_set_size (open, open->len - 1);
    }
    if (needed) {
      hoist_statement (plan, i);
      get_innermost (open)->needed = TRUE;
    }
  }
}

void
glfx_hoist (const GlfxCode *code, const gboolean *chosen, GlfxCode *front, GlfxCode *rest)
{
  g_autofree gboolean *hoisted = g_new0 (gboolean, code->statements->len);
  g_autoptr (GHashTable) needed = glfx_token_table_new (NULL);
  g_autoptr (GHashTable) macros = list_macros (code);

  make_plan (&(Plan){ code, hoisted, needed, macros }, chosen);
  for (guint i = 0; i < code->statements->len; i++) {
    const GlfxStatement *statement = glfx_code_statement (code, i);
    const GlfxToken *first = glfx_code_token (code, statement->start);

    if (hoisted[i])
      glfx_code_copy (front, code, statement->start, statement->end);
    /* The macro is defined again in @rest, where its last value from @front would clash. */
    if (hoisted[i] && statement->kind == GLFX_STATEMENT_MACRO)
      glfx_code_add (rest, "#undef %.*s\n", (gint) first[2].length, first[2].text);
    if (!hoisted[i] || (first->in_directive && !chosen[i]))
      glfx_code_copy (rest, code, statement->start, statement->end);
  }
}
