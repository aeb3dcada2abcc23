/* Numbers in media files. */
#pragma once

#include <glib.h>

static inline guint64
read_big_endian (const guint8 *at, guint n_bytes)
{
  guint64 value = 0;

  for (guint i = 0; i < n_bytes; i++)
    value = value << 8 | at[i];
  return value;
}

/* In Matroska, leading zeros say how many bytes a number has. */
static inline guint
count_ebml_bytes (guint8 first)
{
  return 9 - g_bit_storage (first);
}
