#include "chain/params.h"

#include "inputs/boxfile.h"
#include "inputs/boxmeta.h"
#include "inputs/shapetext.h"

/* Regions may hang this many frames over the edge. */
#define MAX_OVERHANG 100

static const GlfxParam common_params[GLFX_N_COMMON_PARAMS] = {
  [GLFX_ENABLED] = { "enabled", GLFX_PARAM_SWITCH, "Off passes frames through untouched", TRUE },
  [GLFX_MIX] = { "mix", GLFX_PARAM_NUMBER, "0 is the input, 1 the full effect", 1, 0, 1 },
  [GLFX_TINT] = { "tint", GLFX_PARAM_COLOUR, "Multiplies the effect's result (0xAARRGGBB)",
      0xffffffff, .multiplies = TRUE },
  [GLFX_REGION_X] = { "region-x", GLFX_PARAM_NUMBER,
      "Left edge of a box that confines the effect, as a fraction of the frame", 0, -MAX_OVERHANG,
      MAX_OVERHANG },
  [GLFX_REGION_Y] = { "region-y", GLFX_PARAM_NUMBER, "Top edge of the box", 0, -MAX_OVERHANG,
      MAX_OVERHANG },
  [GLFX_REGION_WIDTH] = { "region-width", GLFX_PARAM_NUMBER, "Width of the box", 1, 0,
      2 * MAX_OVERHANG },
  [GLFX_REGION_HEIGHT] = { "region-height", GLFX_PARAM_NUMBER, "Height of the box", 1, 0,
      2 * MAX_OVERHANG },
  [GLFX_REGION_SHAPE] = { "region-shape", GLFX_PARAM_CHOICE, "What is covered in each box",
      .choices = "rectangle|ellipse" },
  [GLFX_REGION_FEATHER] = { "region-feather", GLFX_PARAM_LENGTH,
      "Pixels of soft edge outside each box", 0, 0, 4096 },
  [GLFX_REGION_INVERT] = { "region-invert", GLFX_PARAM_SWITCH,
      "Apply the effect everywhere but in the boxes and the mask" },
  [GLFX_ROI] = { "roi", GLFX_PARAM_TEXT,
      "Comma-separated types of regions of interest or detections to take as boxes, or *",
      .read = glfx_roi_read, .free = g_free },
  [GLFX_ROI_MARGIN] = { "roi-margin", GLFX_PARAM_NUMBER,
      "Grows each such box on every side by this fraction of its size", 0.1, 0, 10 },
  [GLFX_ROI_HOLD] = { "roi-hold", GLFX_PARAM_NUMBER,
      "Seconds that such a box stays after its frame", 0.2, 0, 10 },
  [GLFX_MASK] = { "mask", GLFX_PARAM_IMAGE,
      "An image file, or @LAYER, that confines the effect to where it is white" },
  [GLFX_MASK_CHANNEL] = { "mask-channel", GLFX_PARAM_CHOICE,
      "What is read of a mask; auto is alpha if the file makes use of it",
      .choices = "auto|alpha|luma" },
  [GLFX_MASK_WAVE] = { "mask-wave", GLFX_PARAM_NUMBER,
      "How far noise moves the mask about, as a fraction of the frame", 0, 0, 1 },
  [GLFX_MASK_WAVE_SCALE] = { "mask-wave-scale", GLFX_PARAM_NUMBER, "Frequency of that noise", 1, 0,
      100 },
  [GLFX_MASK_WAVE_SPEED] = { "mask-wave-speed", GLFX_PARAM_NUMBER, "Drift of that noise per second",
      0.2, -100, 100 },
  [GLFX_ANIMATE] = { "animate", GLFX_PARAM_TEXT,
      "Keyframes for other properties, such as radius:0=0,2=40;mix:sine(0,1,4)" },
  [GLFX_BOX] = { "box", GLFX_PARAM_TEXT,
      "X,Y,WIDTH,HEIGHT in pixels or with %; several are separated by ;", .read = glfx_boxes_parse,
      .free = (GDestroyNotify) g_ptr_array_unref },
  [GLFX_POLYGON] = { "polygon", GLFX_PARAM_TEXT,
      "X,Y,X,Y,... in pixels or with %; several are separated by ;", .read = glfx_polygons_parse,
      .free = (GDestroyNotify) g_ptr_array_unref },
  [GLFX_BOX_FILE] = { "box-file", GLFX_PARAM_FILE, "A CSV file of timed boxes",
      .read = glfx_box_file_read, .free = (GDestroyNotify) g_array_unref },
  [GLFX_START] = { "start", GLFX_PARAM_TIME, "The second from which frames are treated", 0, 0,
      GLFX_FOR_EVER },
  [GLFX_END] = { "end", GLFX_PARAM_TIME, "The second up to which they are", GLFX_FOR_EVER, 0,
      GLFX_FOR_EVER },
  [GLFX_MASK_GROW] = { "mask-grow", GLFX_PARAM_LENGTH,
      "Pixels by which a mask's edge moves out, or in if negative", 0, -256, 256 },
  [GLFX_MASK_FEATHER] = { "mask-feather", GLFX_PARAM_LENGTH,
      "Pixels by which a mask's edge is softened", 0, 0, 1024 },
  [GLFX_REFERENCE_SIZE] = { "reference-size", GLFX_PARAM_NUMBER,
      "If above 0, lengths are pixels of a frame whose shorter side is this long", 0, 0, 65536 },
  [GLFX_DETECT] = { "detect", GLFX_PARAM_SWITCH,
      "roi=face, roi=person and @person need glfx's own analysers; off trusts another detector",
      TRUE },
};

guint
glfx_params_count (const GlfxEffectInfo *info)
{
  guint n_own = 0;

  while (info->params && info->params[n_own].name)
    n_own++;
  return GLFX_N_COMMON_PARAMS + n_own;
}

const GlfxParam *
glfx_params_get (const GlfxEffectInfo *info, guint index)
{
  return index < GLFX_N_COMMON_PARAMS ? &common_params[index]
                                      : &info->params[index - GLFX_N_COMMON_PARAMS];
}

static gboolean
is_same_name (const gchar *a, const gchar *b)
{
  for (; *a && (*a == *b || (*a == '-' && *b == '_')); a++)
    b++;
  return *a == *b;
}

gint
glfx_params_find (const GlfxEffectInfo *info, const gchar *name)
{
  for (guint i = glfx_params_count (info); i-- > 0;) {
    if (is_same_name (glfx_params_get (info, i)->name, name))
      return i;
  }
  return -1;
}

gchar *
glfx_param_explain_repeat (const gchar *name)
{
  return g_strdup_printf ("%s is given twice; %s", name,
      g_str_equal (name, "roi") ? "list the labels in one, as in roi=face,plate"
          : g_str_equal (name, "box") || g_str_equal (name, "polygon")
          ? "list the shapes in one, separated by ;"
          : "give it once, or repeat the effect after a !");
}

static GType
register_choice (const GlfxParam *param, const gchar *owner)
{
  g_autoptr (GString) name = g_string_new (owner);
  g_auto (GStrv) words = g_strsplit (param->name, "-", -1);
  g_auto (GStrv) choices = g_strsplit (param->choices, "|", -1);
  GArray *values = g_array_new (TRUE, TRUE, sizeof (GEnumValue));

  for (gchar **word = words; *word; word++) {
    **word = g_ascii_toupper (**word);
    g_string_append (name, *word);
  }
  for (gint i = 0; choices[i]; i++) {
    const GEnumValue value = { i, g_intern_string (choices[i]), g_intern_string (choices[i]) };

    g_array_append_val (values, value);
  }
  return g_enum_register_static (
      g_intern_string (name->str), (gpointer) g_array_free (values, FALSE));
}

GParamSpec *
glfx_param_new_spec (const GlfxParam *param, const gchar *owner)
{
  const gchar *name = param->name, *blurb = param->description;
  const GParamFlags flags = G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS | GST_PARAM_MUTABLE_PLAYING |
      (param->type < GLFX_PARAM_TEXT || param->type == GLFX_PARAM_LENGTH ? GST_PARAM_CONTROLLABLE
                                                                         : 0);

  switch (param->type) {
    case GLFX_PARAM_NUMBER:
    case GLFX_PARAM_LENGTH:
    case GLFX_PARAM_TIME:
      return g_param_spec_double (name, name, blurb, param->min, param->max, param->initial, flags);
    case GLFX_PARAM_INTEGER:
      return g_param_spec_int (name, name, blurb, param->min, param->max, param->initial, flags);
    case GLFX_PARAM_SWITCH:
      return g_param_spec_boolean (name, name, blurb, param->initial != 0, flags);
    case GLFX_PARAM_COLOUR:
      return g_param_spec_uint (name, name, blurb, 0, G_MAXUINT32, param->initial, flags);
    case GLFX_PARAM_CHOICE:
      return g_param_spec_enum (
          name, name, blurb, register_choice (param, owner), param->initial, flags);
    default:
      return g_param_spec_string (name, name, blurb, param->initial_text, flags);
  }
}

GlfxValue *
glfx_values_new (const GlfxEffectInfo *info)
{
  const guint count = glfx_params_count (info);
  GlfxValue *values = g_new0 (GlfxValue, count);

  for (guint i = 0; i < count; i++) {
    const GlfxParam *param = glfx_params_get (info, i);

    values[i] = (GlfxValue){ param->initial,
      param->initial_text ? g_ref_string_new (param->initial_text) : NULL };
  }
  return values;
}

void
glfx_values_free (GlfxValue *values, const GlfxEffectInfo *info)
{
  for (guint i = 0, count = glfx_params_count (info); i < count; i++)
    g_clear_pointer (&values[i].text, g_ref_string_release);
  g_free (values);
}

void
glfx_value_copy (GlfxValue *to, const GlfxValue *from)
{
  if (from->text)
    g_ref_string_acquire (from->text);
  g_clear_pointer (&to->text, g_ref_string_release);
  *to = *from;
}

void
glfx_value_read (GlfxValue *value, guint index, const GValue *from)
{
  if (G_VALUE_HOLDS_STRING (from)) {
    const gchar *text = g_value_get_string (from);

    g_clear_pointer (&value->text, g_ref_string_release);
    value->text = text && (*text || index == GLFX_BOX || index == GLFX_POLYGON)
        ? g_ref_string_new (text)
        : NULL;
  } else if (G_VALUE_HOLDS_ENUM (from)) {
    value->number = g_value_get_enum (from);
  } else if (G_VALUE_HOLDS_BOOLEAN (from)) {
    value->number = g_value_get_boolean (from) != FALSE;
  } else {
    GValue number = G_VALUE_INIT;

    g_value_transform (from, g_value_init (&number, G_TYPE_DOUBLE));
    value->number = g_value_get_double (&number);
  }
}

void
glfx_value_write (const GlfxValue *value, GValue *to)
{
  if (G_VALUE_HOLDS_STRING (to)) {
    g_value_set_string (to, value->text);
  } else if (G_VALUE_HOLDS_ENUM (to)) {
    g_value_set_enum (to, value->number);
  } else if (G_VALUE_HOLDS_BOOLEAN (to)) {
    g_value_set_boolean (to, value->number != 0);
  } else {
    GValue number = G_VALUE_INIT;

    g_value_set_double (g_value_init (&number, G_TYPE_DOUBLE), value->number);
    g_value_transform (&number, to);
  }
}

gboolean
glfx_values_has_on (const GlfxValue *values, const GlfxEffectInfo *info, const gchar *name)
{
  const gint index = glfx_params_find (info, name);

  return index >= 0 && values[index].number;
}

const gchar *
glfx_values_get_centre_on (const GlfxValue *values, const GlfxEffectInfo *info)
{
  const gint index = info->place ? glfx_params_find (info, "centre-on") : -1;

  return index >= 0 ? values[index].text : NULL;
}
