#include "compat/bytes.h"
#include "compat/muxed.h"

enum {
  ID_BLOCK = 0xa1,
  ID_BLOCK_ADDITIONAL = 0xa5,
  ID_BLOCK_ADDITIONS = 0x75a1,
  ID_BLOCK_GROUP = 0xa0,
  ID_BLOCK_MORE = 0xa6,
  ID_CLUSTER = 0x1f43b675,
  ID_COLOUR = 0x55b0,
  ID_LUMINANCE_MAX = 0x55d9,
  ID_LUMINANCE_MIN = 0x55da,
  ID_MASTERING = 0x55d0,
  ID_REFERENCE_BLOCK = 0xfb,
  ID_SEGMENT = 0x18538067,
  ID_SIMPLE_BLOCK = 0xa3,
  ID_SIMPLE_TAG = 0x67c8,
  ID_TAG = 0x7373,
  ID_TAGS = 0x1254c367,
  ID_TAG_STRING = 0x4487,
  ID_TRACKS = 0x1654ae6b,
  ID_TRACK_ENTRY = 0xae,
  ID_TRACK_NUMBER = 0xd7,
  ID_TRACK_TYPE = 0x83,
  ID_VIDEO = 0xe0,
  ID_VOID = 0xec,
};

enum {
  TYPE_VIDEO = 1,
  /* Its track, its time and its flags. */
  BLOCK_HEADER = 4,
  /* The bytes of each size that is written here. */
  SIZE_BYTES = 4,
};

#define UNITS_IN_A_NIT 10000.

typedef struct {
  guint32 id;
  guint8 *head, *size_field, *body, *end;
} Element;

typedef struct {
  const Amendments *amendments;
  guint8 track, type, video_track;
  guint n_audio;
} Walk;

static void
write_size (guint8 *at, guint count, guint64 size)
{
  size |= G_GUINT64_CONSTANT (1) << 7 * count;
  for (guint i = count; i-- > 0; size >>= 8)
    at[i] = size & 0xff;
}

static gboolean
read_element (guint8 *at, const guint8 *end, Element *element)
{
  if (end - at < 2 || (guint) (end - at) <= count_ebml_bytes (*at))
    return FALSE;

  guint8 *field = at + count_ebml_bytes (*at);
  const guint count = count_ebml_bytes (*field);
  if (end - field < count)
    return FALSE;

  const guint64 size = read_big_endian (field, count) & ((G_GUINT64_CONSTANT (1) << 7 * count) - 1);
  *element = (Element){ read_big_endian (at, field - at), at, field, field + count,
    field + count + MIN (size, (guint64) (end - field - count)) };
  return TRUE;
}

/* matroskamux gives a parent's size in eight bytes, which leaves room for a short child. */
static void
prepend_child (const Element *parent, const guint8 *child, guint size)
{
  const guint count = parent->body - parent->size_field;

  if (count < size + SIZE_BYTES)
    return;
  write_size (parent->size_field, count - size, parent->end - parent->body + size);
  memcpy (parent->body - size, child, size);
}

/* A string may end in zeros. */
static void
unquote (const Element *string)
{
  const gsize size = string->end - string->body;
  g_autofree gchar *written = g_strndup ((const gchar *) string->body, size);
  g_auto (GValue) value = G_VALUE_INIT;

  if (*written == '"' && gst_value_deserialize (g_value_init (&value, G_TYPE_STRING), written)) {
    memset (string->body, 0, size);
    memcpy (string->body, g_value_get_string (&value),
        MIN (strlen (g_value_get_string (&value)), size));
  }
}

static guint8 *
write_header (guint8 *at, guint16 id, gsize size)
{
  if (id > 0xff)
    *at++ = id >> 8;
  *at++ = id & 0xff;
  write_size (at, SIZE_BYTES, size);
  return at + SIZE_BYTES;
}

/* All that a block group holds, but for the block's own header. */
GstBuffer *
mend_join_alpha (GstBuffer *colour, GstBuffer *alpha)
{
  const gboolean is_key = !GST_BUFFER_FLAG_IS_SET (colour, GST_BUFFER_FLAG_DELTA_UNIT);
  const guint8 first_addition[] = { 0xee, 0x81, 1 },
               reference[] = { is_key ? ID_VOID : ID_REFERENCE_BLOCK, 0x81, 0xff };
  const gsize size = gst_buffer_get_size (alpha),
              more = sizeof first_addition + 1 + SIZE_BYTES + size;
  guint8 before[1 + SIZE_BYTES], between[32], *at = between;

  write_header (before, ID_BLOCK, BLOCK_HEADER + gst_buffer_get_size (colour));
  at = (guint8 *) memcpy (at, reference, sizeof reference) + sizeof reference;
  at = write_header (
      write_header (at, ID_BLOCK_ADDITIONS, 1 + SIZE_BYTES + more), ID_BLOCK_MORE, more);
  at = (guint8 *) memcpy (at, first_addition, sizeof first_addition) + sizeof first_addition;
  at = write_header (at, ID_BLOCK_ADDITIONAL, size);

  colour = gst_buffer_append (
      gst_buffer_append (colour, gst_buffer_new_memdup (between, at - between)), alpha);

  GstBuffer *joined = gst_buffer_new_memdup (before, sizeof before);
  gst_buffer_copy_into (joined, colour, GST_BUFFER_COPY_FLAGS | GST_BUFFER_COPY_TIMESTAMPS, 0, -1);
  return gst_buffer_append (joined, colour);
}

/* A simple block becomes the group. One that is in a group already makes way for what it holds. */
static void
part_alpha (const Element *block)
{
  guint8 header[BLOCK_HEADER];

  memcpy (header, block->body, BLOCK_HEADER);
  header[BLOCK_HEADER - 1] = 0;
  memmove (block->body, block->body + BLOCK_HEADER, 1 + SIZE_BYTES);
  memcpy (block->body + 1 + SIZE_BYTES, header, BLOCK_HEADER);
  *block->head = block->id == ID_SIMPLE_BLOCK ? ID_BLOCK_GROUP : ID_VOID;
  if (block->id == ID_BLOCK)
    write_size (block->size_field, block->body - block->size_field, 0);
}

static void
amend (Walk *walk, const Element *element)
{
  const Amendments *amendments = walk->amendments;
  const GstVideoMasteringDisplayInfo *display = &amendments->display;

  switch (element->id) {
    case ID_TRACK_NUMBER:
      walk->track = *element->body;
      break;
    case ID_TRACK_TYPE:
      walk->type = *element->body;
      break;
    case ID_TRACK_ENTRY:
      if (walk->type == TYPE_VIDEO)
        walk->video_track = walk->track;
      else if (walk->n_audio++ != amendments->default_audio)
        prepend_child (element, (const guint8[]){ 0x88, 0x81, 0 }, 3); /* FlagDefault */
      break;
    case ID_VIDEO:
      if (amendments->has_alpha)
        prepend_child (element, (const guint8[]){ 0x53, 0xc0, 0x81, 1 }, 4); /* AlphaMode */
      break;
    case ID_LUMINANCE_MAX:
      GST_WRITE_DOUBLE_BE (
          element->body, display->max_display_mastering_luminance / UNITS_IN_A_NIT);
      break;
    case ID_LUMINANCE_MIN:
      GST_WRITE_DOUBLE_BE (
          element->body, display->min_display_mastering_luminance / UNITS_IN_A_NIT);
      break;
    case ID_TAG_STRING:
      unquote (element);
      break;
    case ID_BLOCK:
    case ID_SIMPLE_BLOCK:
      if (*element->body == (0x80 | walk->video_track))
        part_alpha (element);
      break;
    default:
      break;
  }
}

static void
visit (Walk *walk, guint8 *at, const guint8 *end)
{
  static const guint32 parents[] = { ID_SEGMENT, ID_TRACKS, ID_TRACK_ENTRY, ID_VIDEO, ID_COLOUR,
    ID_MASTERING, ID_TAGS, ID_TAG, ID_SIMPLE_TAG, ID_CLUSTER, ID_BLOCK_GROUP };

  for (Element element; read_element (at, end, &element); at = element.end) {
    for (gsize i = 0; i < G_N_ELEMENTS (parents); i++) {
      if (element.id == parents[i] && (element.id != ID_CLUSTER || walk->amendments->has_alpha))
        visit (walk, element.body, element.end);
    }
    amend (walk, &element);
  }
}

void
mend_matroska (guint8 *file, gsize size, const Amendments *amendments)
{
  visit (&(Walk){ amendments }, file, file + size);
}
