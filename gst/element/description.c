#include "element/description.h"

#include "chain/names.h"
#include "element/marked.h"

enum {
  MAX_KIB = 64,
  MAX_EFFECTS = 256,
  MAX_DEPTH = 16,
  QUOTED_CHARACTERS = 40,
};

#define SPACES " \t\r\n"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

typedef struct {
  const gchar *at;
  guint depth;
  guint n_effects;
  GHashTable *names;
  /* The analysers of the outermost layout. */
  GPtrArray *analysers;
  GError **error;
} Parser;

static GlfxLayout *parse_branches (Parser *parser);
static GlfxLayout *parse_text (Parser *parser, const gchar *text);

G_GNUC_PRINTF (3, 4)
static gboolean
refuse (Parser *parser, const gchar *place, const gchar *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autofree gchar *fault = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  g_autofree gchar *rest = g_utf8_make_valid (place, -1);
  const glong length = g_utf8_strlen (rest, -1);
  g_autofree gchar *quote = g_utf8_substring (rest, 0, MIN (length, QUOTED_CHARACTERS));
  g_autofree gchar *where = length == 0
      ? g_strdup ("the end")
      : g_strdup_printf ("\"%s%s\"", quote, length > QUOTED_CHARACTERS ? "..." : "");

  return GLFX_REFUSE (parser->error, "Bad effects at %s: %s", where, fault);
}

static gchar
peek (Parser *parser)
{
  parser->at += strspn (parser->at, SPACES);
  return *parser->at;
}

static gboolean
accept (Parser *parser, gchar symbol)
{
  if (peek (parser) != symbol)
    return FALSE;
  parser->at++;
  return TRUE;
}

static gchar *
read_word (Parser *parser)
{
  peek (parser);

  const gchar *start = parser->at;
  parser->at += strcspn (start, SPACES "!|[]=\"'");
  return g_strndup (start, parser->at - start);
}

/* A backslash keeps a quote or a backslash as text, and is otherwise itself. */
static gchar *
read_quoted (Parser *parser)
{
  const gchar *start = parser->at;
  g_autoptr (GString) value = g_string_new (NULL);

  for (parser->at++; *parser->at != *start; parser->at++) {
    if (!*parser->at) {
      refuse (parser, start,
          "the quote is not closed (in gst-launch, use single quotes inside double ones)");
      return NULL;
    }
    if (parser->at[0] == '\\' && (parser->at[1] == *start || parser->at[1] == '\\'))
      parser->at++;
    g_string_append_c (value, *parser->at);
  }
  parser->at++;
  return g_string_free (g_steal_pointer (&value), FALSE);
}

static gchar *
read_value (Parser *parser)
{
  if (peek (parser) == '"' || peek (parser) == '\'')
    return read_quoted (parser);

  /* Brackets that pair up, as in mask=take[2].png, are part of the value. */
  const gchar *start = parser->at;

  /* The ! of roi=!car is part of the value too, so that the error is about that label. */
  if (start[-1] == '=' && start[0] == '!' && g_ascii_isalpha (start[1]))
    parser->at++;
  for (gint open = 0; *parser->at && !strchr (SPACES "!|", *parser->at); parser->at++) {
    open += (*parser->at == '[') - (*parser->at == ']');
    if (open < 0)
      break;
  }
  return g_strndup (start, parser->at - start);
}

static gchar *
describe_values (const GlfxParam *param, const GParamSpec *spec)
{
  if (param && param->type == GLFX_PARAM_TIME)
    return g_strdup (GLFX_TIME_FORMS);
  if (G_IS_PARAM_SPEC_DOUBLE (spec)) {
    gchar min[G_ASCII_DTOSTR_BUF_SIZE], max[G_ASCII_DTOSTR_BUF_SIZE];

    return g_strdup_printf ("a number in the range %s to %s",
        g_ascii_formatd (min, sizeof min, "%g", G_PARAM_SPEC_DOUBLE (spec)->minimum),
        g_ascii_formatd (max, sizeof max, "%g", G_PARAM_SPEC_DOUBLE (spec)->maximum));
  }
  if (G_IS_PARAM_SPEC_INT (spec))
    return g_strdup_printf ("a whole number in the range %d to %d",
        G_PARAM_SPEC_INT (spec)->minimum, G_PARAM_SPEC_INT (spec)->maximum);
  if (G_IS_PARAM_SPEC_ENUM (spec)) {
    const GEnumClass *choices = G_PARAM_SPEC_ENUM (spec)->enum_class;
    GString *text = g_string_new ("one of");

    for (guint i = 0; i < choices->n_values; i++)
      g_string_append_printf (text, "%s %s", i > 0 ? "," : "", choices->values[i].value_nick);
    return g_string_free (text, FALSE);
  }
  return g_strdup (
      G_IS_PARAM_SPEC_BOOLEAN (spec) ? "true or false" : "a colour, as " GLFX_COLOUR_FORMS);
}

static gboolean
convert (const gchar *text, const GlfxParam *param, GParamSpec *spec, GValue *value)
{
  if (G_VALUE_HOLDS_STRING (g_value_init (value, spec->value_type))) {
    g_value_set_string (value, text);
    return TRUE;
  }
  if (param && param->type == GLFX_PARAM_TIME) {
    gdouble seconds = 0;
    const gboolean is_time = glfx_time_parse (text, &seconds);

    g_value_set_double (value, seconds);
    return is_time && !g_param_value_validate (spec, value);
  }
  if (G_VALUE_HOLDS_UINT (value)) {
    guint32 colour = 0;
    const gboolean is_colour = glfx_colour_parse (text, &colour);

    g_value_set_uint (value, colour);
    return is_colour;
  }
  return *text && gst_value_deserialize (value, text) && !g_param_value_validate (spec, value);
}

static gboolean
refuse_property (Parser *parser, const gchar *place, const GlfxEffectInfo *info, const gchar *name)
{
  g_autoptr (GPtrArray) all = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GString) own = g_string_new (NULL);

  for (guint i = glfx_params_count (info); i-- > 0;)
    g_ptr_array_add (all, g_strdup (glfx_params_get (info, i)->name));
  for (guint i = GLFX_N_COMMON_PARAMS; i < all->len; i++)
    g_string_append_printf (own, "%s, ", glfx_params_get (info, i)->name);

  g_autofree gchar *hint = glfx_name_suggest (name, all);
  return refuse (parser, place, "glfx%s has no property \"%s\"%s; it has %sand the common ones",
      info->name, name, hint, own->str);
}

/* An effect of another plugin may spell its own properties either way. */
static gchar *
find_property_name (const GlfxEffectInfo *info, const gchar *written)
{
  g_autofree gchar *british = glfx_name_respell (written);
  const gint exact = glfx_params_find (info, written),
             index = exact >= 0 ? exact : glfx_params_find (info, british);

  return g_strdup (index >= 0 ? glfx_params_get (info, index)->name : written);
}

static gboolean
set_members (GlfxElement *group, GlfxLayout *layout)
{
  if (layout)
    GLFX_ELEMENT_GET_CLASS (group)->take_layout (group, layout);
  return layout != NULL;
}

/* @param is NULL for an analyser. */
static gboolean
set_property (Parser *parser, GstElement *element, const gchar *place, const GlfxParam *param,
    GParamSpec *spec, const gchar *text)
{
  g_auto (GValue) value = G_VALUE_INIT;

  if (!convert (text, param, spec, &value)) {
    g_autofree gchar *expected = describe_values (param, spec);

    return refuse (parser, place, "%s of %s must be %s", spec->name,
        GST_OBJECT_NAME (gst_element_get_factory (element)), expected);
  }
  g_object_set_property (G_OBJECT (element), spec->name, &value);
  return TRUE;
}

static gboolean
set_on_analyser (
    Parser *parser, GstElement *analyser, const gchar *place, const gchar *name, const gchar *text)
{
  GParamSpec *spec = g_object_class_find_property (G_OBJECT_GET_CLASS (analyser), name);
  const gchar *factory = GST_OBJECT_NAME (gst_element_get_factory (analyser));

  return spec && g_type_is_a (spec->owner_type, GST_TYPE_BASE_TRANSFORM)
      ? set_property (parser, analyser, place, NULL, spec, text)
      : refuse (parser, place, "%s has no property \"%s\"; see gst-inspect-1.0 %s", factory, name,
            factory);
}

static gboolean
set_on_effect (
    Parser *parser, GlfxElement *element, const gchar *place, const gchar *name, const gchar *text)
{
  const GlfxEffectInfo *info = GLFX_ELEMENT_GET_CLASS (element)->info;
  g_autoptr (GError) fault = NULL;

  if (g_str_equal (name, "effects") && info->flags & GLFX_EFFECT_GROUP)
    return set_members (element, parse_text (parser, text));

  const gint index = glfx_params_find (info, name);
  if (index < 0)
    return refuse_property (parser, place, info, name);

  const GlfxParam *param = glfx_params_get (info, index);
  GParamSpec *spec = g_object_class_find_property (G_OBJECT_GET_CLASS (element), param->name);
  if (!set_property (parser, GST_ELEMENT (element), place, param, spec, text))
    return FALSE;
  if (element->values[GLFX_END].number <= element->values[GLFX_START].number)
    return refuse (parser, place, "end must be later than start");
  return glfx_element_check (element, &fault) || refuse (parser, place, "%s", fault->message);
}

static gboolean
set_name (Parser *parser, GstElement *element, const gchar *place, const gchar *text)
{
  return g_hash_table_add (parser->names, g_strdup (text))
      ? gst_object_set_name (GST_OBJECT (element), text)
      : refuse (parser, place, "two effects are called \"%s\"", text);
}

static gboolean
parse_settings (Parser *parser, GstElement *element)
{
  g_autoptr (GHashTable) given = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  GlfxElement *effect =
      G_TYPE_CHECK_INSTANCE_TYPE (element, GLFX_TYPE_ELEMENT) ? GLFX_ELEMENT (element) : NULL;

  while (peek (parser)) {
    const gchar *place = parser->at;
    g_autofree gchar *written = read_word (parser);
    g_autofree gchar *name = effect
        ? find_property_name (GLFX_ELEMENT_GET_CLASS (effect)->info, written)
        : g_strdup (written);

    if (!*name || !accept (parser, '=')) {
      parser->at = place;
      break;
    }

    if (!g_hash_table_add (given, g_strdup (name))) {
      g_autofree gchar *fault = glfx_param_explain_repeat (name);

      return refuse (parser, place, "%s", fault);
    }
    g_autofree gchar *text = read_value (parser);
    if (!text ||
        !(g_str_equal (name, "name") ? set_name (parser, element, place, text)
                : effect             ? set_on_effect (parser, effect, place, name, text)
                                     : set_on_analyser (parser, element, place, name, text)))
      return FALSE;
  }
  return TRUE;
}

static gchar *
suggest_effect (const gchar *name)
{
  GList *features = gst_registry_get_feature_list (gst_registry_get (), GST_TYPE_ELEMENT_FACTORY);
  g_autoptr (GPtrArray) known = g_ptr_array_new ();
  const gsize skipped = g_str_has_prefix (name, "glfx") ? 0 : strlen ("glfx");

  for (const GList *link = features; link; link = link->next) {
    if (g_str_has_prefix (GST_OBJECT_NAME (link->data), "glfx") &&
        !g_str_has_prefix (GST_OBJECT_NAME (link->data), "glfxbin"))
      g_ptr_array_add (known, GST_OBJECT_NAME (link->data) + skipped);
  }

  gchar *hint = glfx_name_suggest (name, known);
  gst_plugin_feature_list_free (features);
  return hint;
}

static GstElement *
make_effect (Parser *parser, const gchar *place, const gchar *name)
{
  g_autofree gchar *prefixed = g_strconcat ("glfx", name, NULL);
  g_autoptr (GstElementFactory) factory = gst_element_factory_find (prefixed);

  if (!factory)
    factory = gst_element_factory_find (name);
  if (!factory) {
    g_autofree gchar *hint = suggest_effect (name);

    refuse (
        parser, place, "there is no effect called \"%s\"%s; see gst-inspect-1.0 glfx", name, hint);
    return NULL;
  }

  g_autoptr (GstPluginFeature) loaded = gst_plugin_feature_load (GST_PLUGIN_FEATURE (factory));
  if (!loaded ||
      !g_type_is_a (
          gst_element_factory_get_element_type (GST_ELEMENT_FACTORY (loaded)), GLFX_TYPE_ELEMENT)) {
    refuse (parser, place, "%s is not a glfx effect; other elements go between two glfxbins", name);
    return NULL;
  }
  return gst_object_ref_sink (gst_element_factory_create (factory, NULL));
}

static gboolean
parse_analyser (Parser *parser, GlfxLayout *layout, const gchar *place, GlfxAnalyserKind kind)
{
  g_autoptr (GError) fault = NULL;

  if (parser->depth > 1 || layout->members.length > 0 || layout->branches->len > 1)
    return refuse (parser, place, "%s looks at the input, so it must come before all effects",
        glfx_analysers[kind].factory);

  GstElement *analyser = glfx_analyser_new (kind, &fault);
  if (!analyser)
    return refuse (parser, place, "%s", fault->message);
  g_ptr_array_add (layout->analysers, analyser);
  return parse_settings (parser, analyser);
}

static gboolean
parse_item (Parser *parser, GlfxLayout *layout)
{
  const gboolean bracket = peek (parser) == '[';
  const gchar *place = parser->at;
  g_autofree gchar *name = accept (parser, '[') ? g_strdup ("group") : read_word (parser);

  if (!*name)
    return refuse (parser, place, "the name of an effect should come here");
  if (!bracket && peek (parser) == '=')
    return refuse (parser, place, "a property needs its effect before it, with no ! in between");
  if (++parser->n_effects > MAX_EFFECTS)
    return refuse (parser, place, "this is beyond the limit of %d effects", MAX_EFFECTS);
  for (GlfxAnalyserKind kind = 0; kind < GLFX_N_ANALYSERS; kind++) {
    const gchar *factory = glfx_analysers[kind].factory;

    if (g_str_equal (name, factory) || g_str_equal (name, factory + strlen ("glfx")))
      return parse_analyser (parser, layout, place, kind);
  }

  g_autoptr (GstElement) element = make_effect (parser, place, name);
  if (!element || !parse_settings (parser, element))
    return FALSE;

  g_autoptr (GError) fault = NULL;
  if (!glfx_marked_follow (element, parser->analysers, &fault))
    return refuse (parser, place, "%s", fault->message);
  if (bracket && !set_members (GLFX_ELEMENT (element), parse_branches (parser)))
    return FALSE;
  if (bracket && !accept (parser, ']'))
    return *parser->at ? refuse (parser, parser->at, "!, | or ] should come here")
                       : refuse (parser, place, "the [ has no ]");

  glfx_layout_add_member (layout, GLFX_ELEMENT (element));
  return TRUE;
}

static gboolean
parse_branch (Parser *parser, GlfxLayout *layout)
{
  if (strchr ("|]", peek (parser)))
    return TRUE;

  while (parse_item (parser, layout)) {
    const gchar *link = parser->at;

    if (!accept (parser, '!'))
      return TRUE;
    if (strchr ("!|]", peek (parser)))
      return refuse (parser, link, "an effect should follow the !");
  }
  return FALSE;
}

static GlfxLayout *
parse_branches (Parser *parser)
{
  g_autoptr (GlfxLayout) layout = glfx_layout_new ();
  const gchar *start = parser->at;

  if (parser->depth == 0)
    parser->analysers = layout->analysers;
  if (parser->depth++ > MAX_DEPTH) {
    refuse (parser, start, "this is beyond the limit of groups %d deep", MAX_DEPTH);
    return NULL;
  }
  while (parse_branch (parser, layout)) {
    if (!accept (parser, '|')) {
      parser->depth--;
      layout->description = g_strstrip (g_strndup (start, parser->at - start));
      return g_steal_pointer (&layout);
    }
    if (layout->branches->len == MAX_EFFECTS) {
      refuse (parser, parser->at, "this is beyond the limit of %d branches", MAX_EFFECTS);
      break;
    }
    glfx_layout_add_branch (layout);
  }
  return NULL;
}

/* Parses all of @text, and then goes on from where the parser was. */
static GlfxLayout *
parse_text (Parser *parser, const gchar *text)
{
  const gchar *outer = parser->at;
  g_autofree gchar *unquoted = NULL;

  parser->at = text;
  /* playbin's video-filter passes a description on with its quotes. */
  if (peek (parser) == '\'' || peek (parser) == '"') {
    if (!(unquoted = read_quoted (parser)))
      return NULL;
    parser->at = peek (parser) ? text : unquoted;
  }

  g_autoptr (GlfxLayout) layout = parse_branches (parser);
  if (layout && peek (parser)) {
    refuse (parser, parser->at,
        *parser->at == ']' ? "the ] has no [" : "a ! or PROPERTY=VALUE should come here");
    return NULL;
  }
  parser->at = outer;
  return g_steal_pointer (&layout);
}

GlfxLayout *
glfx_description_parse (const gchar *description, GError **error)
{
  g_autoptr (GHashTable) names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  Parser parser = { .names = names, .error = error };

  if (strlen (description) > MAX_KIB << 10) {
    g_set_error (error, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_SETTINGS,
        "The effects are beyond the limit of %d KiB for a description", MAX_KIB);
    return NULL;
  }
  if (g_str_has_prefix (description, BYTE_ORDER_MARK))
    description += strlen (BYTE_ORDER_MARK);
  return parse_text (&parser, description);
}
