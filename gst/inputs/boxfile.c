#include "inputs/boxfile.h"

#include <csv.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

enum {
  MAX_ROWS = 1000000,
  MAX_MIB = 256,
  MAX_TITLE_LINES = 100,
  MAX_COLUMNS = 1 << 14,
};

typedef enum {
  START,
  END,
  X,
  Y,
  WIDTH,
  HEIGHT,
  N_REQUIRED,
  TRACK = N_REQUIRED,
  FRAME_WIDTH,
  FRAME_HEIGHT,
  FOLLOW,
  N_COLUMNS,
} Column;

/* Users' files may have a column of notes under any ordinary word, so a column that is added to the
 * format gets the prefix "glfx-". */
static const gchar *const names[N_COLUMNS] = { "start", "end", "x", "y", "width", "height", "track",
  "frame-width", "frame-height", "glfx-follow" };

typedef struct {
  const gchar *path;
  /* Only followed rows are kept, so a file without their column is read only up to its header. */
  gboolean wants_followed;
  gchar separator;
  guint line;
  GError *error;

  /* The current record: its fields, each ended by a NUL, and where each starts. */
  GString *text;
  guint offsets[MAX_COLUMNS];
  guint n_fields;

  /* The header's number of fields, or 0 until it is found, and each column's field, or -1. */
  guint width;
  gint places[N_COLUMNS];
  /* The first column that the likeliest header so far lacks, and how many it has. */
  Column missing;
  guint most_found;

  GArray *rows;
  /* From a track's name to its number. */
  GHashTable *tracks;
} Reader;

G_GNUC_PRINTF (2, 3)
static gboolean
refuse (Reader *self, const gchar *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autofree gchar *fault = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  if (!self->error)
    g_set_error (&self->error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_READ, "%s:%u: %s", self->path,
        self->line, fault);
  return FALSE;
}

/* A field that the record lacks is empty. So is the cell of a column that the file lacks. */
static gchar *
get_field (const Reader *self, guint index)
{
  return self->text->str + (index < self->n_fields ? self->offsets[index] : self->text->len);
}

static gchar *
get_cell (const Reader *self, Column column)
{
  return get_field (self, self->places[column]);
}

/* Takes the record for the header if it names all required columns. Otherwise it is a title, and is
 * skipped. */
static void
read_header (Reader *self)
{
  Column missing = N_REQUIRED, repeated = N_COLUMNS;
  guint n_found = 0;

  for (Column column = N_COLUMNS; column-- > 0;) {
    self->places[column] = -1;
    for (guint i = 0; i < self->n_fields; i++) {
      if (g_ascii_strcasecmp (g_strdelimit (get_field (self, i), "_ ", '-'), names[column]) != 0)
        continue;
      repeated = self->places[column] >= 0 ? column : repeated;
      self->places[column] = i;
    }
    n_found += self->places[column] >= 0;
    missing = self->places[column] < 0 ? MIN (column, missing) : missing;
  }
  if (n_found > self->most_found) {
    self->most_found = n_found;
    self->missing = missing;
  }
  if (missing == N_REQUIRED)
    self->width = self->n_fields;
  if (self->width && repeated < N_COLUMNS)
    refuse (self, "there are two columns called %s", names[repeated]);
}

/* Whether @text may have a thousands separator: "1.234" in a file that is separated by semicolons,
 * and "1,234" in any other. Other commas and points are decimal marks. */
static gboolean
may_have_thousands (const Reader *self, const gchar *text)
{
  const gsize n_digits = strspn (text, G_CSET_DIGITS);

  return text[n_digits] == (self->separator == ';' ? '.' : ',') && n_digits - 1 < 2 &&
      *text != '0' && strlen (text) == n_digits + 4;
}

static gboolean
read_length (Reader *self, Column column, GlfxLength *length)
{
  gchar *text = get_cell (self, column);

  if (may_have_thousands (self, text))
    return refuse (self,
        "%s is \"%s\", which may be read in two ways: write it without a thousands separator, or "
        "with fewer decimals",
        names[column], text);
  if (!glfx_length_parse (g_strdelimit (text, ",", '.'), length))
    return refuse (self, "%s must be a number, not \"%.40s\"", names[column], text);
  return column < WIDTH || length->number > 0 || refuse (self, "%s must be above 0", names[column]);
}

static gboolean
read_time (Reader *self, Column column, gdouble *seconds)
{
  gchar *text = get_cell (self, column);

  return glfx_time_parse (g_strdelimit (text, ",", '.'), seconds) ||
      refuse (self, "%s must be " GLFX_TIME_FORMS ", not \"%.40s\"", names[column], text);
}

/* If the row gives the size of the frame that it was measured on, its pixels become percentages. */
static gboolean
read_box (Reader *self, GlfxTimedBox *row)
{
  GlfxLength *box = row->box;
  const gboolean is_scaled = *get_cell (self, FRAME_WIDTH) || *get_cell (self, FRAME_HEIGHT);

  for (guint i = 0; i < 4; i++) {
    GlfxLength side = { 1 };

    if (!read_length (self, X + i, &box[i]) ||
        (is_scaled && !read_length (self, FRAME_WIDTH + i % 2, &side)))
      return FALSE;
    if (is_scaled && !box[i].is_percentage)
      box[i] = (GlfxLength){ 100. * box[i].number / side.number, TRUE };
    row->measured_on[i % 2] = is_scaled ? side.number : 0;
  }
  return TRUE;
}

static guint
number_track (Reader *self, const gchar *name)
{
  /* Systems differ in how they encode accents, so names are compared in a normal form. */
  g_autofree gchar *normal =
      g_str_is_ascii (name) ? NULL : g_utf8_normalize (name, -1, G_NORMALIZE_ALL);
  g_autofree gchar *key = g_ascii_strdown (normal ? normal : name, -1);
  guint number = GPOINTER_TO_UINT (g_hash_table_lookup (self->tracks, key));

  if (!number && *key) {
    number = g_hash_table_size (self->tracks) + 1;
    g_hash_table_insert (self->tracks, g_steal_pointer (&key), GUINT_TO_POINTER (number));
  }
  return number;
}

static gboolean
read_follow (Reader *self, GlfxTimedBox *row)
{
  const gchar *text = get_cell (self, FOLLOW);

  row->is_followed =
      *text && g_regex_match_simple ("^(yes|true|1|x)$", text, G_REGEX_CASELESS | G_REGEX_RAW, 0);
  if (*text && !row->is_followed &&
      !g_regex_match_simple ("^(no|false|0)$", text, G_REGEX_CASELESS | G_REGEX_RAW, 0))
    return refuse (self, "%s must be yes or no, not \"%.40s\"", names[FOLLOW], text);
  return !row->is_followed || row->end == row->start ||
      refuse (self, "a row is followed through the whole video, so leave its end empty");
}

static gboolean
read_row (Reader *self)
{
  GlfxTimedBox row = { .track = number_track (self, get_cell (self, TRACK)), .line = self->line };

  if (self->rows->len == MAX_ROWS)
    return refuse (self, "this is beyond the limit of 1,000,000 rows");
  for (guint i = self->width; i < self->n_fields; i++) {
    if (*get_field (self, i))
      return refuse (self, "the row has more cells than the header");
  }
  if (!read_time (self, START, &row.start) ||
      !read_time (self, *get_cell (self, END) ? END : START, &row.end) || !read_box (self, &row))
    return FALSE;
  if (row.end < row.start)
    return refuse (self, "the row ends before it starts");
  if (!read_follow (self, &row))
    return FALSE;
  if (row.is_followed || !self->wants_followed)
    g_array_append_val (self->rows, row);
  return TRUE;
}

static void
on_field (void *field, size_t length, void *data)
{
  Reader *self = data;

  if (self->n_fields == MAX_COLUMNS) {
    refuse (self, "this is beyond the limit of %d columns", MAX_COLUMNS);
    return;
  }
  self->offsets[self->n_fields++] = self->text->len;
  g_string_append_c (g_string_append_len (self->text, length ? field : "", length), '\0');
  g_strstrip (get_field (self, self->n_fields - 1));
}

static void
on_record (int terminator, void *data)
{
  Reader *self = data;

  if (!self->width)
    read_header (self);
  else if (self->text->len > self->n_fields && !self->error)
    read_row (self);
  self->n_fields = 0;
  g_string_truncate (self->text, 0);
}

static int
is_blank (unsigned char character)
{
  return character == ' ';
}

/* Parses line by line, to count the lines. It gives up after MAX_TITLE_LINES without a header, as
 * the file then has another separator. */
static void
parse (Reader *self, const gchar *at, const gchar *end)
{
  struct csv_parser parser;

  csv_init (&parser, 0);
  csv_set_delim (&parser, self->separator);
  csv_set_space_func (&parser, is_blank);
  csv_set_blk_size (&parser, 1 << 20);
  for (self->line = 0; at < end && !self->error && (self->width || self->line < MAX_TITLE_LINES);) {
    const gchar *start = at;

    if (self->width && self->wants_followed && self->places[FOLLOW] < 0)
      break;
    while (at < end && *at != '\n' && (*at != '\r' || (at + 1 < end && at[1] == '\n')))
      at++;
    at += at < end;
    self->line++;
    /* A quote that stays open would swallow the rows after it. */
    csv_set_opts (&parser, self->width ? CSV_STRICT | CSV_STRICT_FINI : 0);
    if (csv_parse (&parser, start, at - start, on_field, on_record, self) < (gsize) (at - start))
      refuse (self, "a quote is out of place");
  }
  if (csv_fini (&parser, on_field, on_record, self) != 0)
    refuse (self, "a quote is not closed");
  csv_free (&parser);
}

/* Sets an error about the file as a whole. */
static gpointer
refuse_file (const gchar *path, const gchar *fault, GError **error)
{
  g_set_error (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_READ,
      "Cannot read the box file \"%s\": %s", path, fault);
  return NULL;
}

static GArray *
read_file (const gchar *path, gboolean wants_followed, GError **error)
{
  g_autoptr (GError) cause = NULL;

  /* Opening a pipe would hang. */
  if (!g_file_test (path, G_FILE_TEST_IS_REGULAR))
    return refuse_file (path, "there is no such file", error);

  g_autoptr (GMappedFile) file = g_mapped_file_new (path, FALSE, &cause);
  if (!file)
    return refuse_file (path, cause->message, error);

  const gsize size = g_mapped_file_get_length (file);
  const gchar *text = size ? g_mapped_file_get_contents (file) : "";
  if (size > (gsize) MAX_MIB << 20)
    return refuse_file (path, "it is beyond the limit of 256 MiB", error);
  if (memchr (text, '\0', size))
    return refuse_file (
        path, "it is a workbook, UTF-16 or no text at all; save it as CSV in UTF-8", error);

  g_autoptr (GArray) rows = g_array_new (FALSE, FALSE, sizeof (GlfxTimedBox));
  g_autoptr (GHashTable) tracks = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GString) record = g_string_new (NULL);
  g_autofree Reader *self =
      g_memdup2 (&(Reader){ path, wants_followed, .text = record, .rows = rows, .tracks = tracks },
          sizeof (Reader));
  const gsize skipped = size >= 3 && memcmp (text, BYTE_ORDER_MARK, 3) == 0 ? 3 : 0;

  for (const gchar *separator = ",;\t|"; *separator && !self->width && !self->error; separator++) {
    self->separator = *separator;
    parse (self, text + skipped, text + size);
  }
  if (self->error) {
    g_propagate_error (error, self->error);
    return NULL;
  }
  if (!self->width) {
    g_autofree gchar *fault = g_strdup_printf (
        "it has no column \"%s\"; it needs a header such as start,end,x,y,width,height",
        names[self->missing]);

    return refuse_file (path, fault, error);
  }
  glfx_timed_boxes_index (rows, g_hash_table_size (tracks));
  return g_steal_pointer (&rows);
}

gpointer
glfx_box_file_read (const gchar *path, GError **error)
{
  return read_file (path, FALSE, error);
}

GArray *
glfx_box_file_read_followed (const gchar *path)
{
  return read_file (path, TRUE, NULL);
}
