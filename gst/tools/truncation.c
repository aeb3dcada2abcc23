#include "truncation.h"

#include <string.h>

#include "compat/bytes.h"

/* A file is a row of chunks. Each of these functions gives the size of the one at `data`, header
 * included, or 0 if that is unknown: a stream of open length, or a camera's own trailer. */
typedef guint64 (*ChunkSize) (const guint8 *data);

/* The most that one of them reads. */
#define HEADER_SIZE 16

static guint64
quicktime_chunk_size (const guint8 *data)
{
  static const gchar types[][5] = { "ftyp", "moov", "mdat", "moof", "free", "skip", "wide", "uuid",
    "sidx", "meta" };
  guint32 size = read_big_endian (data, 4);

  for (gsize i = 0; i < G_N_ELEMENTS (types); i++) {
    if (memcmp (data + 4, types[i], 4) == 0)
      return size == 1 ? read_big_endian (data + 8, 8) : size;
  }
  return 0;
}

static guint64
avi_chunk_size (const guint8 *data)
{
  guint64 size = GUINT32_SWAP_LE_BE (read_big_endian (data + 4, 4));

  return memcmp (data, "RIFF", 4) == 0 && size != G_MAXUINT32 ? 8 + size : 0;
}

static guint64
matroska_chunk_size (const guint8 *data)
{
  const guint32 header_id = 0x1a45dfa3, segment_id = 0x18538067;
  guint32 id = read_big_endian (data, 4);

  if ((id != header_id && id != segment_id) || data[4] == 0)
    return 0;
  /* All ones is "unknown". */
  guint bytes = count_ebml_bytes (data[4]);
  guint64 ones = (G_GUINT64_CONSTANT (1) << (7 * bytes)) - 1;
  guint64 size = read_big_endian (data + 4, bytes) & ones;
  return size == ones ? 0 : 4 + bytes + size;
}

/* Only as far as the first scan, which does not state its size. */
static guint64
jpeg_chunk_size (const guint8 *data)
{
  const guint8 start_of_image = 0xd8, start_of_scan = 0xda;

  if (data[0] != 0xff || data[1] == 0xff || data[1] == start_of_scan)
    return 0;
  return data[1] == start_of_image ? 2 : 2 + read_big_endian (data + 2, 2);
}

/* Where the chunks of known size end, which may be past the end of the file. */
static guint64
end_of_chunks (const guint8 *data, gsize size, ChunkSize chunk_size)
{
  guint64 end = 0, step = 1;

  while (step > 0 && end + HEADER_SIZE <= size) {
    step = chunk_size (data + end);
    end += MIN (step, size + 1);
  }
  return end;
}

static gboolean
jpeg_is_truncated (const guint8 *data, gsize size)
{
  const guint16 end_of_image = 0xffd9;

  for (guint64 i = end_of_chunks (data, size, jpeg_chunk_size); i + 2 <= size; i++) {
    if (read_big_endian (data + i, 2) == end_of_image)
      return FALSE;
  }
  return TRUE;
}

gboolean
is_truncated (const guint8 *data, gsize size)
{
  if (size > 3 && memcmp (data, "\xff\xd8\xff", 3) == 0)
    return jpeg_is_truncated (data, size);
  return end_of_chunks (data, size, quicktime_chunk_size) > size ||
      end_of_chunks (data, size, avi_chunk_size) > size ||
      end_of_chunks (data, size, matroska_chunk_size) > size;
}
