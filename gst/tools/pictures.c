#include "pictures.h"

#include <string.h>

typedef struct {
  const guint8 *data;
  gsize size;
} File;

static gboolean
has (File file, guint64 offset, const gchar *text)
{
  return offset + strlen (text) <= file.size &&
      memcmp (file.data + offset, text, strlen (text)) == 0;
}

/* 0 beyond the end. */
static guint64
read_number (File file, guint64 offset, guint n_bytes, gboolean is_little_endian)
{
  guint64 value = 0;

  for (guint i = 0; i < n_bytes && offset + n_bytes <= file.size; i++)
    value = value << 8 | file.data[offset + (is_little_endian ? n_bytes - 1 - i : i)];
  return value;
}

static gboolean
is_animated_png (File file)
{
  guint64 at = 8;

  while (at < file.size && !has (file, at + 4, "IDAT") && !has (file, at + 4, "acTL"))
    at += 12 + read_number (file, at, 4, FALSE);
  return has (file, at + 4, "acTL") && read_number (file, at + 8, 4, FALSE) > 1;
}

/* A second directory that begins by saying that it is a smaller copy is a thumbnail. */
static gboolean
has_second_page (File file)
{
  const gboolean little = has (file, 0, "II");
  const guint64 subfile_type = 254, first = read_number (file, 4, 4, little);
  const guint64 second =
      read_number (file, first + 2 + 12 * read_number (file, first, 2, little), 4, little);

  return read_number (file, 2, 2, little) == 42 && second > 0 &&
      !(read_number (file, second + 2, 2, little) == subfile_type &&
          read_number (file, second + 10, 4, little) & 1);
}

const gchar *
picture_find_obstacle (const guint8 *data, gsize size, gboolean is_loadable)
{
  const File file = { data, size };
  const guint64 webp_animation = 2;

  if (has (file, 4, "ftypavis") || (has (file, 0, "\x89PNG") && is_animated_png (file)) ||
      (has (file, 8, "WEBPVP8X") && read_number (file, 20, 1, FALSE) & webp_animation))
    return ANIMATED;
  if ((has (file, 0, "II") || has (file, 0, "MM")) && has_second_page (file))
    return "a TIFF of several pages is not supported: save each as a file of its own";
  if (is_loadable)
    return NULL;
  if (has (file, 4, "ftypavif"))
    return "AVIF needs gdk-pixbuf's loader: install libavif-gdk-pixbuf";
  if (has (file, 4, "ftypheic") || has (file, 4, "ftypheix") || has (file, 4, "ftypmif1"))
    return "HEIF needs gdk-pixbuf's loader: install heif-gdk-pixbuf";
  if (has (file, 0, "\xff\x0a") || has (file, 4, "JXL "))
    return "JPEG XL needs gdk-pixbuf's loader: install libjxl-gdk-pixbuf";
  return NULL;
}
