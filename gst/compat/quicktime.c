#include "compat/muxed.h"

typedef struct {
  guint8 *body, *end;
} Box;

/* The first box of @type from @at on. Its body is NULL if there is none. */
static Box
find_box (guint8 *at, const guint8 *end, const gchar *type)
{
  while (at && end - at >= 16) {
    const gboolean is_large = GST_READ_UINT32_BE (at) == 1;
    const guint64 size = is_large ? GST_READ_UINT64_BE (at + 8) : GST_READ_UINT32_BE (at);

    if (size < 8 || size > (guint64) (end - at))
      break;
    if (memcmp (at + 4, type, 4) == 0)
      return (Box){ at + (is_large ? 16 : 8), at + size };
    at += size;
  }
  return (Box){ NULL };
}

static Box
find_child (Box parent, const gchar *type)
{
  return find_box (parent.body, parent.end, type);
}

/* Players pick the track that is enabled among those of one alternate group. */
void
mend_quicktime (guint8 *file, gsize size, const Amendments *amendments)
{
  const Box movie = find_box (file, file + size, "moov");
  guint n_audio = 0;

  for (Box track = find_child (movie, "trak"); track.body;
       track = find_box (track.end, movie.end, "trak")) {
    guint8 *header = find_child (track, "tkhd").body;

    if (!header || !find_child (find_child (find_child (track, "mdia"), "minf"), "smhd").body)
      continue;

    const gsize flags = 3, alternate_group = header[0] == 1 ? 46 : 34;
    header[flags] = (header[flags] & ~1) | (n_audio++ == amendments->default_audio);
    GST_WRITE_UINT16_BE (header + alternate_group, 1);
  }
}
