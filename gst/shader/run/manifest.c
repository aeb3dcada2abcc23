#include "shader/run/manifest.h"

/* What glfxshader sets by itself. */
#define BUILT_IN                                                                                 \
  "^(tex|previous|time|width|height|pointer|ratio|from|inputImage|startImage|glfx_.*|_.*_img.*|" \
  "i(Channel0|Channel(Resolution|Time)|Date|Frame|FrameRate|GlobalTime|Mouse|Resolution|"        \
  "SampleRate|Time|TimeDelta)|"                                                                  \
  "TIME|TIMEDELTA|DATE|FRAMEINDEX|PASSINDEX|RENDERSIZE)$"

static gboolean
is_given_by_recipe (const GlfxRecipe *recipe, const GlfxRecipePass *own, const gchar *name)
{
  for (gsize i = 0; i < G_N_ELEMENTS (own->channels); i++) {
    if (g_strcmp0 (own->channels[i].sampler, name) == 0 &&
        own->channels[i].kind != GLFX_READS_IMAGE)
      return TRUE;
  }
  for (guint i = 0; i < recipe->n_passes; i++) {
    if (g_strcmp0 (recipe->passes[i].target, name) == 0)
      return TRUE;
  }
  return FALSE;
}

/* JSON's 0.2 arrives as 0.20000000000000001. */
static gboolean
shorten_number (const GMatchInfo *match, GString *result, gpointer unused)
{
  g_autofree gchar *digits = g_match_info_fetch (match, 0);
  gchar text[G_ASCII_DTOSTR_BUF_SIZE];

  g_string_append (
      result, g_ascii_formatd (text, sizeof text, "%.7g", g_ascii_strtod (digits, NULL)));
  return FALSE;
}

static gchar *
describe (const GlfxSlot *slot, const GArray *defaults)
{
  g_autoptr (GString) text = g_string_new (slot->type->name);

  if (slot->length > 0)
    g_string_append_printf (text, "[%u]", slot->length);
  for (guint i = 0; i < defaults->len; i++) {
    if (g_str_equal (g_array_index (defaults, GlfxSetting, i).name, slot->name))
      g_string_append_printf (text, " = %s", g_array_index (defaults, GlfxSetting, i).value);
  }

  g_autoptr (GRegex) long_number = g_regex_new ("\\d+\\.\\d{8,}", 0, 0, NULL);
  g_autofree gchar *valid = g_utf8_make_valid (text->str, -1);
  return g_regex_replace_eval (long_number, valid, -1, 0, 0, shorten_number, NULL, NULL);
}

void
glfx_manifest_post (const GlfxUserShader *shader, GstElement *element)
{
  GstStructure *inputs = gst_structure_new_empty ("glfx-shader-inputs");

  for (guint pass = 0; pass < shader->programs->len; pass++) {
    const GlfxUserProgram *program = shader->programs->pdata[pass];

    for (guint i = 0; i < program->slots->len; i++) {
      const GlfxSlot *slot = &g_array_index (program->slots, GlfxSlot, i);
      g_autofree gchar *text = describe (slot, shader->recipe->defaults);

      if (slot->index == 0 && !g_regex_match_simple (BUILT_IN, slot->name, G_REGEX_RAW, 0) &&
          !is_given_by_recipe (shader->recipe, &shader->recipe->passes[pass], slot->name))
        gst_structure_set (inputs, slot->name, G_TYPE_STRING, text, NULL);
    }
  }
  gst_element_post_message (element, gst_message_new_element (GST_OBJECT (element), inputs));
}
