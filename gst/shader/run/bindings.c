#include "shader/run/bindings.h"

#include "shader/formats/settings.h"

#include <math.h>

/* The values that a name stands for. */
typedef struct {
  GlfxBinding *first;
  /* A driver leaves out what has no effect, so fewer may be in use than were declared, or none. */
  guint n_used;
  /* 0 if that is not known. */
  guint n_declared;
} Target;

static gboolean
fail_on_name (const GlfxBindings *bindings, const gchar *name, GError **error)
{
  GList *names = g_hash_table_get_keys (bindings->program->declared);
  g_autoptr (GString) known = g_string_new (NULL);

  /* The members of structs. */
  for (guint i = 0; i < bindings->n_items; i++) {
    const GlfxSlot *slot = bindings->items[i].slot;

    if (slot->index == 0 && !g_hash_table_contains (bindings->program->declared, slot->name))
      names = g_list_prepend (names, slot->name);
  }
  names = g_list_sort (names, (GCompareFunc) strcmp);
  for (const GList *link = names; link; link = link->next)
    g_string_append_printf (known, "%s%s", link->prev ? ", " : "", (const gchar *) link->data);
  g_list_free (names);
  return glfx_shader_fail (
      error, "the shader has no uniform \"%s\"; it has %s", name, known->len ? known->str : "none");
}

/* Cuts "[2]" off the end of @name. */
static gboolean
take_index (gchar *name, guint64 *index)
{
  gchar *bracket = strrchr (name, '['), *end;

  if (!bracket || !g_ascii_isdigit (bracket[1]))
    return FALSE;
  *index = g_ascii_strtoull (bracket + 1, &end, 10);
  if (!g_str_equal (end, "]"))
    return FALSE;
  *bracket = '\0';
  return TRUE;
}

static gboolean
has_members (const GlfxBindings *bindings, const gchar *name)
{
  for (guint i = 0; i < bindings->n_items; i++) {
    const gchar *other = bindings->items[i].slot->name;

    if (g_str_has_prefix (other, name) && strspn (other + strlen (name), ".[") > 0)
      return TRUE;
  }
  return FALSE;
}

static gboolean
find_target (const GlfxBindings *bindings, const gchar *name, Target *target, GError **error)
{
  g_autofree gchar *variable = g_strdup (name);
  guint64 index = 0;
  const gboolean is_element = take_index (variable, &index);
  GlfxBinding *first = g_hash_table_lookup (bindings->by_name, variable);
  const guint n_declared =
      GPOINTER_TO_UINT (g_hash_table_lookup (bindings->program->declared, variable));

  *target = (Target){ .first = first };
  if (!first) {
    variable[strcspn (variable, ".[")] = '\0';
    return (g_hash_table_contains (bindings->program->declared, variable) &&
               !has_members (bindings, variable)) ||
        fail_on_name (bindings, name, error);
  }

  const guint length = first->slot->length;
  if (is_element && (length == 0 || (n_declared > 0 && index >= n_declared)))
    return glfx_shader_fail (error, "%s has no element %" G_GUINT64_FORMAT, variable, index);
  if (!is_element)
    *target = (Target){ first, MAX (length, 1), length == 0 ? 1 : n_declared };
  else if (index < length)
    *target = (Target){ first + index, 1, 1 };
  return TRUE;
}

static gboolean
check_count (const gchar *name, Target target, guint count, GError **error)
{
  const GlfxSlot *slot = target.first->slot;
  const guint each = GLFX_TYPE_WIDTH (slot->type);
  const guint wanted = MAX (target.n_declared, target.n_used) * each;

  if (count == wanted || (target.n_declared == 0 && count > wanted && count % each == 0))
    return TRUE;
  return glfx_shader_fail (error, "%s (%s%s) takes %u number%s, not %u", name, slot->type->name,
      wanted > each ? " array" : "", wanted, wanted == 1 ? "" : "s", count);
}

static gboolean
fits (GlfxKind kind, gdouble number)
{
  switch (kind) {
    case GLFX_KIND_INT:
      return number == floor (number) && number >= G_MININT32 && number <= G_MAXINT32;
    case GLFX_KIND_UINT:
      return number == floor (number) && number >= 0 && number <= G_MAXUINT32;
    case GLFX_KIND_BOOL:
      return number == 0 || number == 1;
    default:
      return TRUE;
  }
}

static gboolean
give_numbers (const GlfxSetting *setting, Target target, GError **error)
{
  const GlfxType *type = target.first->slot->type;
  const guint each = GLFX_TYPE_WIDTH (type);
  g_autoptr (GArray) numbers = glfx_setting_get_numbers (
      setting, type->kind == GLFX_KIND_FLOAT && each >= 3 ? each : 0, error);

  if (!numbers || !check_count (setting->name, target, numbers->len, error))
    return FALSE;
  for (guint i = 0; i < target.n_used * each; i++) {
    const gdouble number = g_array_index (numbers, gdouble, i);

    if (!fits (type->kind, number))
      return glfx_shader_fail (
          error, "%s (%s) cannot hold %s", setting->name, type->name, setting->value);
    target.first[i / each].numbers[i % each] = number;
    target.first[i / each].is_given = TRUE;
  }
  return TRUE;
}

static gboolean
give (GlfxBindings *bindings, const GlfxSetting *setting, GError **error)
{
  Target target;

  if (!find_target (bindings, setting->name, &target, error))
    return FALSE;
  if (target.n_used == 0)
    return TRUE;
  if (target.first->slot->type->kind != GLFX_KIND_SAMPLER)
    return give_numbers (setting, target, error);
  if (target.n_used > 1)
    return glfx_shader_fail (
        error, "%s takes its images one by one, as %s[0]=…", setting->name, setting->name);

  g_free (target.first->image);
  target.first->image = g_strdup (setting->value);
  return TRUE;
}

/* Defaults are read as leniently as other hosts read them: a single number fills a vector, and
 * other missing numbers, such as a colour's alpha, are 1. */
static void
give_default (GlfxBindings *bindings, const GlfxSetting *setting)
{
  GlfxBinding *binding = g_hash_table_lookup (bindings->by_name, setting->name);

  if (binding && binding->slot->type->kind == GLFX_KIND_SAMPLER) {
    give (bindings, setting, NULL);
    return;
  }

  g_autoptr (GArray) numbers = binding ? glfx_setting_get_numbers (setting, 0, NULL) : NULL;
  for (guint i = 0; numbers && numbers->len > 0 && i < GLFX_TYPE_WIDTH (binding->slot->type); i++) {
    binding->numbers[i] = i < numbers->len ? g_array_index (numbers, gdouble, i)
        : numbers->len == 1                ? binding->numbers[0]
                                           : 1;
    binding->is_given = TRUE;
  }
}

GlfxBindings *
glfx_bindings_new (
    const GlfxUserProgram *program, const GArray *defaults, const GArray *settings, GError **error)
{
  g_autoptr (GlfxBindings) bindings = g_new (GlfxBindings, 1);

  *bindings = (GlfxBindings){
    .program = program,
    .items = g_new0 (GlfxBinding, program->slots->len),
    .n_items = program->slots->len,
    .by_name = g_hash_table_new (g_str_hash, g_str_equal),
  };
  for (guint i = 0; i < bindings->n_items; i++) {
    GlfxBinding *binding = &bindings->items[i];

    binding->slot = &g_array_index (program->slots, GlfxSlot, i);
    memcpy (binding->numbers, binding->slot->initial, sizeof binding->numbers);
    if (binding->slot->index == 0)
      g_hash_table_insert (bindings->by_name, binding->slot->name, binding);
  }

  for (guint i = 0; i < defaults->len; i++)
    give_default (bindings, &g_array_index (defaults, GlfxSetting, i));
  for (guint i = 0; i < settings->len; i++) {
    if (!give (bindings, &g_array_index (settings, GlfxSetting, i), error))
      return NULL;
  }
  return g_steal_pointer (&bindings);
}

void
glfx_bindings_free (GlfxBindings *bindings)
{
  for (guint i = 0; i < bindings->n_items; i++)
    g_free (bindings->items[i].image);
  g_hash_table_unref (bindings->by_name);
  g_free (bindings->items);
  g_free (bindings);
}

void
glfx_bindings_offer (
    GlfxBindings *bindings, const gchar *name, const gfloat *numbers, gsize n_numbers)
{
  GlfxBinding *first = g_hash_table_lookup (bindings->by_name, name);

  if (!first)
    return;

  /* A shorter vector takes the first numbers, as in "uniform vec2 iResolution". */
  const guint each = GLFX_TYPE_WIDTH (first->slot->type);
  for (guint i = 0; i < MIN (MAX (first->slot->length, 1) * each, n_numbers); i++) {
    if (each <= n_numbers && !first[i / each].is_given)
      first[i / each].numbers[i % each] = numbers[i];
  }
}

gboolean
glfx_bindings_drive (GlfxBindings *bindings, const gchar *name, gdouble value, GError **error)
{
  static const gchar components[] = "xyzwrgba";
  g_autofree gchar *variable = g_strdup (name);
  gchar *dot = strrchr (variable, '.');
  const gchar *component =
      dot && dot[1] && !dot[2] && !g_hash_table_contains (bindings->by_name, name)
      ? strchr (components, dot[1])
      : NULL;
  const guint index = component ? (component - components) % 4 : 0;
  Target target;

  if (component)
    *dot = '\0';
  if (!find_target (bindings, variable, &target, error))
    return FALSE;
  if (target.n_used == 0)
    return TRUE;

  const GlfxType *type = target.first->slot->type;
  if (target.n_used > 1 || type->kind == GLFX_KIND_SAMPLER || type->columns > 1 ||
      (component ? index >= type->rows : type->rows > 1))
    return glfx_shader_fail (error,
        "the uniform %s is not a single float, int or bool, or a component such as centre.x", name);
  target.first->numbers[index] = type->kind == GLFX_KIND_FLOAT ? value : round (value);
  target.first->is_given = TRUE;
  return TRUE;
}
