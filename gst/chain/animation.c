/* A track is a list of values and a control source that gives a position in that list, so one
 * source serves numbers of any range, colours and choices alike. */
#include "chain/animation.h"

#include <gst/controller/controller.h>
#include <math.h>
#include <string.h>

#include "chain/colour.h"
#include "chain/messages.h"
#include "chain/names.h"

#define MAX_TEXT_BYTES 65536
/* About 31 years, well within a GstClockTime. */
#define MAX_SECONDS 1e9

typedef enum {
  CURVE_LINEAR,
  CURVE_SMOOTH,
  CURVE_STEP,
  CURVE_SINE,
} Curve;

typedef struct {
  gchar *name;
  /* NULL for an open track. */
  GParamSpec *property;
  Curve curve;
  GArray *values;
  GstControlSource *position;
  gdouble period;
} Track;

struct GlfxAnimation {
  GPtrArray *tracks;
};

static void
track_free (gpointer data)
{
  Track *track = data;

  g_free (track->name);
  g_clear_pointer (&track->property, g_param_spec_unref);
  g_array_unref (track->values);
  gst_clear_object (&track->position);
  g_free (track);
}

static GType
value_type (const Track *track)
{
  return track->property ? G_TYPE_FUNDAMENTAL (track->property->value_type) : G_TYPE_DOUBLE;
}

/* Nothing lies between two values of a switch or a choice. */
static gboolean
is_discrete (const Track *track)
{
  return value_type (track) == G_TYPE_BOOLEAN || value_type (track) == G_TYPE_ENUM;
}

static GstClockTime
to_clock_time (gdouble seconds)
{
  return llround (fmin (fmax (seconds, 0), MAX_SECONDS) * GST_SECOND);
}

static gboolean
parse_number (gchar *text, gdouble min, gdouble max, gdouble *number, GError **error)
{
  gchar *end;
  gchar low[G_ASCII_DTOSTR_BUF_SIZE];
  gchar high[G_ASCII_DTOSTR_BUF_SIZE];

  *number = g_ascii_strtod (g_strstrip (text), &end);
  if (end == text || *end || !isfinite (*number))
    return GLFX_REFUSE (error, "'%.64s' is not a number", text);
  if (*number < min || *number > max)
    return GLFX_REFUSE (error, "%.64s is out of the range %s to %s", text,
        g_ascii_formatd (low, sizeof low, "%g", min),
        g_ascii_formatd (high, sizeof high, "%g", max));
  return TRUE;
}

static gboolean
parse_whole (gchar *text, gdouble min, gdouble max, gdouble *number, GError **error)
{
  return parse_number (text, min, max, number, error) &&
      (*number == floor (*number) || GLFX_REFUSE (error, "%.64s is not a whole number", text));
}

static gboolean
parse_colour (gchar *text, gdouble *number, GError **error)
{
  guint32 colour;

  if (!glfx_colour_parse (g_strstrip (text), &colour))
    return GLFX_REFUSE (
        error, "'%.64s' is not a colour, which is written " GLFX_COLOUR_FORMS, text);
  *number = colour;
  return TRUE;
}

static gboolean
parse_switch (gchar *text, gdouble *number, GError **error)
{
  g_auto (GValue) value = G_VALUE_INIT;

  if (!gst_value_deserialize (g_value_init (&value, G_TYPE_BOOLEAN), g_strstrip (text)))
    return GLFX_REFUSE (error, "'%.64s' is neither true nor false", text);
  *number = g_value_get_boolean (&value);
  return TRUE;
}

static gboolean
parse_choice (gchar *text, GEnumClass *choices, gdouble *number, GError **error)
{
  g_autoptr (GString) known = g_string_new (NULL);
  gboolean is_number = parse_number (text, G_MININT, G_MAXINT, number, NULL);

  for (const GEnumValue *choice = choices->values; choice->value_nick; choice++) {
    if (is_number ? *number == choice->value : !g_ascii_strcasecmp (text, choice->value_nick)) {
      *number = choice->value;
      return TRUE;
    }
    g_string_append_printf (known, "%s%s", known->len ? ", " : "", choice->value_nick);
  }
  return GLFX_REFUSE (error, "'%.64s' is not one of %s", text, known->str);
}

static gboolean
parse_value (GParamSpec *property, gchar *text, gdouble *number, GError **error)
{
  if (!property)
    return parse_number (text, -G_MAXFLOAT, G_MAXFLOAT, number, error);
  if (G_IS_PARAM_SPEC_DOUBLE (property))
    return parse_number (text, G_PARAM_SPEC_DOUBLE (property)->minimum,
        G_PARAM_SPEC_DOUBLE (property)->maximum, number, error);
  if (G_IS_PARAM_SPEC_INT (property))
    return parse_whole (text, G_PARAM_SPEC_INT (property)->minimum,
        G_PARAM_SPEC_INT (property)->maximum, number, error);
  if (G_IS_PARAM_SPEC_UINT (property))
    return parse_colour (text, number, error);
  if (G_IS_PARAM_SPEC_BOOLEAN (property))
    return parse_switch (text, number, error);
  if (G_IS_PARAM_SPEC_ENUM (property))
    return parse_choice (text, G_PARAM_SPEC_ENUM (property)->enum_class, number, error);
  return GLFX_REFUSE (error, "that property cannot be animated");
}

static gboolean
add_value (Track *track, gchar *text, GError **error)
{
  gdouble number;

  if (!parse_value (track->property, text, &number, error))
    return FALSE;
  g_array_append_val (track->values, number);
  return TRUE;
}

static gboolean
parse_sine (Track *track, gchar **items, GError **error)
{
  if (g_strv_length (items) != 3)
    return GLFX_REFUSE (error, "expected sine(MIN,MAX,PERIOD)");

  /* The source runs at 1 Hz, and position_at() gives it the phase. It keeps a period in whole
   * nanoseconds, so any other would drift. */
  track->position = gst_lfo_control_source_new ();
  g_object_set (track->position, "frequency", 1.0, "amplitude", 0.5, "offset", 0.5, NULL);

  return add_value (track, items[0], error) && add_value (track, items[1], error) &&
      parse_number (items[2], -MAX_SECONDS, MAX_SECONDS, &track->period, error) &&
      (track->period > 0 || GLFX_REFUSE (error, "the period must be more than 0"));
}

static gboolean
parse_keys (Track *track, gchar **items, GError **error)
{
  gboolean steps = track->curve == CURVE_STEP || is_discrete (track);
  GstClockTime previous = 0;

  track->position = gst_interpolation_control_source_new ();
  g_object_set (track->position, "mode",
      steps ? GST_INTERPOLATION_MODE_NONE : GST_INTERPOLATION_MODE_LINEAR, NULL);

  for (guint i = 0; items[i]; i++) {
    gchar *equals = strchr (items[i], '=');
    gdouble seconds;

    if (!equals)
      return GLFX_REFUSE (error, "expected SECONDS=VALUE, not '%.64s'", g_strstrip (items[i]));
    *equals = '\0';
    if (!parse_number (items[i], 0, MAX_SECONDS, &seconds, error) ||
        !add_value (track, equals + 1, error))
      return FALSE;
    if (i > 0 && to_clock_time (seconds) <= previous)
      return GLFX_REFUSE (error, "the key at %.64s s is out of order", items[i]);

    previous = to_clock_time (seconds);
    gst_timed_value_control_source_set (
        GST_TIMED_VALUE_CONTROL_SOURCE (track->position), previous, i);
  }
  return items[0] || GLFX_REFUSE (error, "it has no keys");
}

/* If the text has the form CURVE(KEYS), sets @curve and leaves only the keys. */
static gboolean
unwrap_curve (gchar **text, Curve *curve, GError **error)
{
  static const gchar *const names[] = { "linear", "smooth", "step", "sine" };
  gchar *bracket = strchr (*text, '(');

  if (!bracket)
    return TRUE;
  if (!g_str_has_suffix (bracket, ")"))
    return GLFX_REFUSE (error, "expected it to end with ')'");
  bracket[strlen (bracket) - 1] = '\0';
  *bracket = '\0';

  for (*curve = 0; *curve < G_N_ELEMENTS (names); (*curve)++) {
    if (!g_ascii_strcasecmp (g_strstrip (*text), names[*curve])) {
      *text = bracket + 1;
      return TRUE;
    }
  }
  return GLFX_REFUSE (error, "'%.64s' is not one of linear, smooth, step, sine", *text);
}

static gboolean
is_controllable (const GParamSpec *property)
{
  return (property->flags & GST_PARAM_CONTROLLABLE) != 0;
}

static gboolean
find_property (Track *track, const gchar *name, GObjectClass *owner, gboolean open, GError **error)
{
  g_autofree gchar *british = glfx_name_respell (name);
  GParamSpec *property = g_object_class_find_property (owner, name);

  if (!property)
    property = g_object_class_find_property (owner, british);
  if (property && !is_controllable (property)) {
    if (!open)
      return GLFX_REFUSE (error, "that property cannot be animated");
    property = NULL;
  }

  if (!property && !open) {
    guint n_properties;
    g_autofree GParamSpec **properties = g_object_class_list_properties (owner, &n_properties);
    g_autoptr (GString) known = g_string_new (NULL);

    for (guint i = 0; i < n_properties; i++)
      if (is_controllable (properties[i]))
        g_string_append_printf (known, " %s", properties[i]->name);
    return GLFX_REFUSE (error, "unknown property; these can be animated:%s", known->str);
  }

  track->property = property ? g_param_spec_ref (property) : NULL;
  track->name = g_strdup (property ? property->name : name);
  return TRUE;
}

static gboolean
add_track (GPtrArray *tracks, const gchar *text, GObjectClass *owner, gboolean open, GError **error)
{
  g_auto (GStrv) halves = g_strsplit (text, ":", 2);
  g_auto (GStrv) items = NULL;
  Track *track = g_new0 (Track, 1);

  track->values = g_array_new (FALSE, FALSE, sizeof (gdouble));
  g_ptr_array_add (tracks, track);

  if (!halves[1] || !*g_strstrip (halves[0]))
    return GLFX_REFUSE (error, "expected PROPERTY:KEYS, as in mix:0=0,2=1");
  if (!find_property (track, halves[0], owner, open, error))
    return FALSE;
  for (guint i = 0; i + 1 < tracks->len; i++)
    if (g_str_equal (((const Track *) tracks->pdata[i])->name, track->name))
      return GLFX_REFUSE (error, "that property already has a track");

  gchar *list = g_strstrip (halves[1]);
  if (!unwrap_curve (&list, &track->curve, error))
    return FALSE;
  items = g_strsplit (list, ",", -1);
  return (track->curve == CURVE_SINE ? parse_sine : parse_keys) (track, items, error);
}

GlfxAnimation *
glfx_animation_parse (const gchar *text, GObjectClass *owner, gboolean open, GError **error)
{
  if (strlen (text) > MAX_TEXT_BYTES) {
    (void) GLFX_REFUSE (error, "animate is longer than the limit of 64 KiB");
    return NULL;
  }

  g_auto (GStrv) parts = g_strsplit (text, ";", -1);
  g_autoptr (GPtrArray) tracks = g_ptr_array_new_with_free_func (track_free);
  g_autoptr (GError) cause = NULL;

  for (gchar **part = parts; *part; part++) {
    if (*g_strstrip (*part) && !add_track (tracks, *part, owner, open, &cause)) {
      g_autofree gchar *message =
          g_strdup_printf ("animate track '%.96s': %s", *part, cause->message);
      /* A quotation may have been cut inside a character. */
      g_autofree gchar *valid = g_utf8_make_valid (message, -1);

      g_set_error_literal (error, cause->domain, cause->code, valid);
      return NULL;
    }
  }

  GlfxAnimation *animation = g_new (GlfxAnimation, 1);
  animation->tracks = g_steal_pointer (&tracks);
  return animation;
}

void
glfx_animation_free (GlfxAnimation *animation)
{
  g_ptr_array_unref (animation->tracks);
  g_free (animation);
}

guint
glfx_animation_get_n_tracks (const GlfxAnimation *animation)
{
  return animation->tracks->len;
}

const gchar *
glfx_animation_get_name (const GlfxAnimation *animation, guint track)
{
  return ((const Track *) animation->tracks->pdata[track])->name;
}

gint
glfx_animation_find (const GlfxAnimation *animation, const gchar *name)
{
  for (guint i = 0; animation && i < animation->tracks->len; i++) {
    if (g_str_equal (glfx_animation_get_name (animation, i), name))
      return (gint) i;
  }
  return -1;
}

gboolean
glfx_animation_is_open (const GlfxAnimation *animation, guint track)
{
  return !((const Track *) animation->tracks->pdata[track])->property;
}

static gdouble
position_at (const Track *track, gdouble seconds)
{
  /* A source gives nothing before its first key. */
  gdouble position = 0;

  if (track->curve == CURVE_SINE)
    seconds = fmod (seconds, track->period) / track->period;
  gst_control_source_get_value (track->position, to_clock_time (seconds), &position);
  return CLAMP (position, 0, track->values->len - 1);
}

/* Linear interpolation. The clamp keeps rounding errors from leaving the property's range. */
static gdouble
blend (gdouble from, gdouble to, gdouble fraction)
{
  return CLAMP (from * (1 - fraction) + to * fraction, MIN (from, to), MAX (from, to));
}

static guint32
blend_colours (guint32 from, guint32 to, gdouble fraction)
{
  guint32 colour = 0;

  for (guint shift = 0; shift < 32; shift += 8)
    colour |= (guint32) round (blend (from >> shift & 0xff, to >> shift & 0xff, fraction)) << shift;
  return colour;
}

gdouble
glfx_animation_get_value (const GlfxAnimation *animation, guint track, gdouble seconds)
{
  const Track *self = animation->tracks->pdata[track];
  gdouble position = position_at (self, seconds);
  guint key = (guint) position;
  gdouble from = g_array_index (self->values, gdouble, key);
  gdouble to = g_array_index (self->values, gdouble, MIN (key + 1, self->values->len - 1));
  gdouble fraction = position - key;

  /* This is smoothstep. The control source's own cubic modes give a straight line between two keys,
   * and so do not ease. */
  if (self->curve == CURVE_SMOOTH)
    fraction *= fraction * (3 - 2 * fraction);

  if (is_discrete (self))
    return fraction < 0.5 ? from : to;
  if (value_type (self) == G_TYPE_UINT)
    return blend_colours ((guint32) from, (guint32) to, fraction);
  return value_type (self) == G_TYPE_INT ? round (blend (from, to, fraction))
                                         : blend (from, to, fraction);
}

/* Two-point Gaussian quadrature, which is exact for every curve between two keys. */
static gdouble
integrate_span (const GlfxAnimation *animation, guint track, gdouble from, gdouble to)
{
  const gdouble half = (to - from) / 2, middle = from + half, reach = half / sqrt (3);

  return half *
      (glfx_animation_get_value (animation, track, middle - reach) +
          glfx_animation_get_value (animation, track, middle + reach));
}

gdouble
glfx_animation_integrate (const GlfxAnimation *animation, guint track, gdouble seconds)
{
  const Track *self = animation->tracks->pdata[track];

  if (self->curve == CURVE_SINE) {
    const gdouble min = g_array_index (self->values, gdouble, 0);
    const gdouble max = g_array_index (self->values, gdouble, 1);
    const gdouble phase = 2 * G_PI * fmod (seconds, self->period) / self->period;

    return (min + max) / 2 * seconds + (max - min) * self->period * (1 - cos (phase)) / (4 * G_PI);
  }

  g_autoptr (GList) keys =
      gst_timed_value_control_source_get_all (GST_TIMED_VALUE_CONTROL_SOURCE (self->position));
  gdouble sum = 0, from = 0;

  for (const GList *item = keys; item && from < seconds; item = item->next) {
    const GstTimedValue *key = item->data;
    const gdouble to = MIN ((gdouble) key->timestamp / GST_SECOND, seconds);

    sum += integrate_span (animation, track, from, to);
    from = to;
  }
  return sum + integrate_span (animation, track, from, seconds);
}
