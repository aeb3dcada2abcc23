/* Checks a GlfxEffectInfo, and registers an element for it. */

#include <math.h>

#include "element/element.h"

#define FAULT(error, ...) \
  (g_set_error (error, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_INIT, __VA_ARGS__), FALSE)

static gboolean
matches (const gchar *pattern, const gchar *text)
{
  return text && g_regex_match_simple (pattern, text, G_REGEX_DOLLAR_ENDONLY, 0);
}

static gboolean
has_valid_range (const GlfxParam *param)
{
  gdouble min = param->min, max = param->max;

  if (param->type == GLFX_PARAM_CHOICE) {
    g_auto (GStrv) choices = g_strsplit (param->choices, "|", -1);

    min = 0;
    max = g_strv_length (choices) - 1;
  } else if (param->type == GLFX_PARAM_COLOUR) {
    min = 0;
    max = G_MAXUINT32;
  } else if (param->type == GLFX_PARAM_INTEGER && (min < G_MININT || max > G_MAXINT)) {
    return FALSE;
  } else if (param->type > GLFX_PARAM_INTEGER && param->type < GLFX_PARAM_LENGTH) {
    return TRUE;
  }
  return isfinite (min) && isfinite (max) && min <= param->initial && param->initial <= max;
}

static gboolean
check_param (const GlfxEffectInfo *info, guint index, GObjectClass *base, GError **error)
{
  const GlfxParam *param = glfx_params_get (info, index);

  if (!matches ("^[a-z][a-z0-9]*(-[a-z0-9]+)*$", param->name))
    return FAULT (error, "the parameter \"%s\" needs a name like \"spot-radius\"", param->name);
  if (g_object_class_find_property (base, param->name) &&
      glfx_params_find (&(GlfxEffectInfo){ 0 }, param->name) < GLFX_BOX)
    return FAULT (
        error, "the parameter \"%s\" clashes with a property that every effect has", param->name);
  if (glfx_params_find (info, param->name) != (gint) index)
    return FAULT (error, "there are two parameters called \"%s\"", param->name);
  if (param->type > GLFX_PARAM_TIME)
    return FAULT (error, "the parameter \"%s\" has an unknown type", param->name);
  if (param->type == GLFX_PARAM_CHOICE && !matches ("^[\\w-]+(\\|[\\w-]+)*$", param->choices))
    return FAULT (error, "the parameter \"%s\" needs choices like \"low|high\"", param->name);
  if ((param->type == GLFX_PARAM_FILE || param->read) && (!param->read || !param->free))
    return FAULT (
        error, "the parameter \"%s\" needs functions to read and free its file", param->name);
  if (!has_valid_range (param))
    return FAULT (error, "the parameter \"%s\" starts outside its range", param->name);
  return TRUE;
}

static gboolean
is_taken (GstPlugin *plugin, const gchar *element_name, const gchar *type_name)
{
  g_autoptr (GstElementFactory) factory = gst_element_factory_find (element_name);

  /* The registry remembers a plugin's own elements from the last time that it was loaded. */
  return g_type_from_name (type_name) ||
      (factory &&
          g_strcmp0 (gst_plugin_feature_get_plugin_name (GST_PLUGIN_FEATURE (factory)),
              plugin ? gst_plugin_get_name (plugin) : "") != 0);
}

static gboolean
has_param (const GlfxEffectInfo *info, const gchar *name)
{
  return glfx_params_find (info, name) >= 0;
}

static gboolean
check_info (const GlfxEffectInfo *info, GError **error)
{
  g_autoptr (GTypeClass) base = g_type_class_ref (GLFX_TYPE_ELEMENT);

  if (!info->description || !*info->description)
    return FAULT (error, "it has no description");
  if (!info->shader && !info->render)
    return FAULT (error, "it has neither a shader nor a render callback");

  if (info->place && !(has_param (info, "width") && has_param (info, "height")))
    return FAULT (error, "its place callback needs the parameters \"width\" and \"height\"");
  if (info->place && has_param (info, "centre-on") &&
      !(has_param (info, "centre-x") && has_param (info, "centre-y")))
    return FAULT (error, "\"centre-on\" needs the parameters \"centre-x\" and \"centre-y\"");

  for (guint i = GLFX_N_COMMON_PARAMS; i < glfx_params_count (info); i++) {
    if (!check_param (info, i, G_OBJECT_CLASS (base), error))
      return FALSE;
  }
  return TRUE;
}

static void
class_init (gpointer klass, gpointer info)
{
  glfx_element_class_describe (klass, info);
}

static gboolean
add_element (GstPlugin *plugin, const GlfxEffectInfo *info, GError **error)
{
  if (!matches ("^[a-z][a-z0-9]*$", info->name))
    return FAULT (error, "its name must be lower-case letters and digits");

  g_autofree gchar *element_name = g_strconcat ("glfx", info->name, NULL);
  g_autofree gchar *type_name =
      g_strdup_printf ("GstGlfx%c%s", g_ascii_toupper (*info->name), info->name + 1);
  const GTypeInfo type_info = {
    .class_size = sizeof (GlfxElementClass),
    .class_init = class_init,
    .class_data = info,
    .instance_size = sizeof (GlfxElement),
  };

  if (is_taken (plugin, element_name, type_name))
    return FAULT (error, "there already is an element called %s", element_name);
  if (!check_info (info, error))
    return FALSE;

  const GType type = g_type_register_static (GLFX_TYPE_ELEMENT, type_name, &type_info, 0);
  return gst_element_register (plugin, element_name, GST_RANK_NONE, type) ||
      FAULT (error, "GStreamer refused it");
}

gboolean
glfx_effect_register (GstPlugin *plugin, const GlfxEffectInfo *info, GError **error)
{
  g_return_val_if_fail (info != NULL, FALSE);

  if (add_element (plugin, info, error))
    return TRUE;
  g_prefix_error (error, "Cannot register the effect \"%s\": ", info->name ? info->name : "");
  return FALSE;
}
