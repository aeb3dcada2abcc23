#include "cube.h"

#include <gst/gst.h>
#include <math.h>

#define MAX_CURVE_POINTS 65536
#define MAX_LATTICE_SIDE 129

#define MAX_LINE_BYTES 65536
/* The greatest half float, in which a GPU may store the table. */
#define MAX_MAGNITUDE 65504

/* Where video's black and white lie among 10-bit codes. */
#define VIDEO_BLACK (64 / 1023.F)
#define VIDEO_SPAN (876 / 1023.F)

#define BLANKS " \t"

typedef struct {
  GlfxCube *cube;
  const gchar *name;
  guint line;
  guint n_points;
  /* From DOMAIN_MIN and DOMAIN_MAX, and NaN until those are given. */
  gfloat domain_min[3];
  gfloat domain_max[3];
  gboolean takes_video_range, gives_video_range;
  GError **error;
} Parser;

G_GNUC_PRINTF (2, 3)
static gboolean
refuse (const Parser *parser, const gchar *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autofree gchar *cause = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  g_autofree gchar *valid = g_utf8_make_valid (cause, -1);
  g_set_error (parser->error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_READ, "%s:%u: %s",
      parser->name, MAX (parser->line, 1), valid);
  return FALSE;
}

static guint
count_points (const GlfxCube *cube)
{
  return cube->curves.size + cube->lattice.size * cube->lattice.size * cube->lattice.size;
}

static gboolean
parse_numbers (const Parser *parser, const gchar *text, gfloat *numbers, guint n_numbers)
{
  guint found = 0;

  for (text += strspn (text, BLANKS); *text; text += strspn (text, BLANKS), found++) {
    gchar *end;
    gsize length = strcspn (text, BLANKS);
    gdouble number = g_ascii_strtod (text, &end);

    if (end != text + length || !isfinite (number))
      return refuse (parser, "'%.*s' is not a number%s", (gint) MIN (length, 32), text,
          *end == ',' ? " (write decimals with a point, and separate numbers with spaces)" : "");
    if (found < n_numbers)
      numbers[found] = (gfloat) number;
    text = end;
  }
  return found == n_numbers ||
      refuse (parser, "expected %u number%s, found %u", n_numbers, n_numbers > 1 ? "s" : "", found);
}

static gboolean
parse_values (const Parser *parser, const gchar *text, gfloat *values, guint n_values)
{
  if (!parse_numbers (parser, text, values, n_values))
    return FALSE;
  for (guint i = 0; i < n_values; i++)
    if (fabsf (values[i]) > MAX_MAGNITUDE)
      return refuse (parser, "a value is past the limit of %d", MAX_MAGNITUDE);
  return TRUE;
}

static gboolean
parse_size (const Parser *parser, const gchar *text, GlfxCubeTable *table, gint limit)
{
  gfloat size = 0;

  if (!parse_numbers (parser, text, &size, 1))
    return FALSE;
  if (table->size)
    return refuse (parser, "the size is given twice");
  if (size < 2 || size > (gfloat) limit || size != floorf (size))
    return refuse (parser, "the size must be a whole number from 2 to the limit of %d", limit);
  table->size = (gint) size;
  return TRUE;
}

static gboolean
parse_input_range (const Parser *parser, const gchar *text, GlfxCubeTable *table)
{
  gfloat range[2] = { 0 };

  if (!parse_values (parser, text, range, 2))
    return FALSE;
  for (gint c = 0; c < 3; c++) {
    table->domain_min[c] = range[0];
    table->domain_max[c] = range[1];
  }
  return TRUE;
}

static gboolean
parse_keyword (Parser *parser, gchar *keyword)
{
  GlfxCubeTable *curves = &parser->cube->curves;
  GlfxCubeTable *lattice = &parser->cube->lattice;
  gchar *rest = keyword + strcspn (keyword, BLANKS "\"");

  if (*rest)
    *rest++ = '\0';

  if (!g_ascii_strcasecmp (keyword, "TITLE"))
    return TRUE;
  if (parser->n_points > 0)
    return refuse (parser, "expected three numbers, not '%.32s'", keyword);
  if (!g_ascii_strcasecmp (keyword, "LUT_1D_SIZE"))
    return parse_size (parser, rest, curves, MAX_CURVE_POINTS);
  if (!g_ascii_strcasecmp (keyword, "LUT_3D_SIZE"))
    return parse_size (parser, rest, lattice, MAX_LATTICE_SIDE);
  if (!g_ascii_strcasecmp (keyword, "LUT_1D_INPUT_RANGE"))
    return parse_input_range (parser, rest, curves);
  if (!g_ascii_strcasecmp (keyword, "LUT_3D_INPUT_RANGE"))
    return parse_input_range (parser, rest, lattice);
  if (!g_ascii_strcasecmp (keyword, "DOMAIN_MIN"))
    return parse_values (parser, rest, parser->domain_min, 3);
  if (!g_ascii_strcasecmp (keyword, "DOMAIN_MAX"))
    return parse_values (parser, rest, parser->domain_max, 3);
  parser->takes_video_range |= !g_ascii_strcasecmp (keyword, "LUT_IN_VIDEO_RANGE");
  parser->gives_video_range |= !g_ascii_strcasecmp (keyword, "LUT_OUT_VIDEO_RANGE");
  return TRUE;
}

static gboolean
has_domain (const GlfxCubeTable *table)
{
  for (gint c = 0; c < 3; c++)
    if (table->domain_max[c] - table->domain_min[c] < 1e-6F)
      return FALSE;
  return TRUE;
}

/* The file's domain describes its input, so it belongs to the table that applies first. */
static gboolean
end_header (const Parser *parser)
{
  GlfxCube *cube = parser->cube;
  GlfxCubeTable *first = cube->curves.size ? &cube->curves : &cube->lattice;

  if (!first->size)
    return refuse (
        parser, "expected LUT_3D_SIZE or LUT_1D_SIZE before this point. " GLFX_LUT_FORMATS);
  for (gint c = 0; c < 3; c++) {
    if (!isnan (parser->domain_min[c]))
      first->domain_min[c] = parser->domain_min[c];
    if (!isnan (parser->domain_max[c]))
      first->domain_max[c] = parser->domain_max[c];
    if (parser->takes_video_range) {
      first->domain_min[c] = (first->domain_min[c] - VIDEO_BLACK) / VIDEO_SPAN;
      first->domain_max[c] = (first->domain_max[c] - VIDEO_BLACK) / VIDEO_SPAN;
    }
  }
  return (has_domain (&cube->curves) && has_domain (&cube->lattice)) ||
      refuse (parser, "the domain given above must have its minimum below its maximum");
}

static gboolean
parse_point (Parser *parser, const gchar *text)
{
  GlfxCube *cube = parser->cube;
  gboolean in_curves = parser->n_points < (guint) cube->curves.size;
  gfloat point[3] = { 0 };

  if ((parser->n_points == 0 && !end_header (parser)) || !parse_values (parser, text, point, 3))
    return FALSE;
  if (parser->n_points == count_points (cube))
    return refuse (
        parser, "there are more points than the %u that the size calls for", count_points (cube));

  for (gint c = 0; c < 3 && parser->gives_video_range && (!in_curves || !cube->lattice.size); c++)
    point[c] = (point[c] - VIDEO_BLACK) / VIDEO_SPAN;
  g_array_append_vals (in_curves ? cube->curves.values : cube->lattice.values, point, 3);
  parser->n_points++;
  return TRUE;
}

static gboolean
parse_line (Parser *parser, GString *line)
{
  if (line->len > MAX_LINE_BYTES)
    return refuse (
        parser, "the line is longer than the limit of %d bytes. " GLFX_LUT_FORMATS, MAX_LINE_BYTES);
  if (strlen (line->str) < line->len)
    return refuse (
        parser, "this is binary or UTF-16, and a .cube file is plain text. " GLFX_LUT_FORMATS);

  line->str[strcspn (line->str, "#")] = '\0';
  gchar *text = g_strstrip (line->str);
  if (!*text)
    return TRUE;
  return g_ascii_isalpha (*text) ? parse_keyword (parser, text) : parse_point (parser, text);
}

/* Copies the line at @data, which ends in LF, CRLF or CR, and returns the start of the next. */
static const gchar *
read_line (const gchar *data, const gchar *end, GString *line)
{
  const gchar *stop = data;

  while (stop < end && *stop != '\n' && *stop != '\r' && stop - data <= MAX_LINE_BYTES)
    stop++;
  g_string_append_len (g_string_truncate (line, 0), data, stop - data);

  if (stop < end && *stop == '\r')
    stop++;
  return stop < end && *stop == '\n' ? stop + 1 : stop;
}

GlfxCube *
glfx_cube_new (void)
{
  GlfxCube *cube = g_new (GlfxCube, 1);

  cube->curves = cube->lattice = (GlfxCubeTable){ .domain_max = { 1, 1, 1 } };
  cube->curves.values = g_array_new (FALSE, FALSE, sizeof (gfloat));
  cube->lattice.values = g_array_new (FALSE, FALSE, sizeof (gfloat));
  return cube;
}

GlfxCube *
glfx_cube_parse (const gchar *data, gsize size, const gchar *name, GError **error)
{
  static const gchar bom[] = { '\xef', '\xbb', '\xbf' };
  g_autoptr (GlfxCube) cube = glfx_cube_new ();
  g_autoptr (GString) line = g_string_new (NULL);
  Parser parser = { cube, name, .error = error, .domain_min = { NAN, NAN, NAN },
    .domain_max = { NAN, NAN, NAN } };
  const gchar *end = data + size;

  if (size >= sizeof bom && memcmp (data, bom, sizeof bom) == 0)
    data += sizeof bom;

  while (data < end) {
    data = read_line (data, end, line);
    parser.line++;
    if (!parse_line (&parser, line))
      return NULL;
  }

  if (parser.n_points == 0 && !end_header (&parser))
    return NULL;
  if (parser.n_points < count_points (cube)) {
    refuse (
        &parser, "the file ends after %u of its %u points", parser.n_points, count_points (cube));
    return NULL;
  }
  return g_steal_pointer (&cube);
}

void
glfx_cube_free (GlfxCube *cube)
{
  g_array_unref (cube->curves.values);
  g_array_unref (cube->lattice.values);
  g_free (cube);
}
