/* Reads one line of text with Tesseract. Any thread may use a reader. */
#pragma once

#include "vision/screen/grey.h"

typedef struct GlfxReader GlfxReader;

/* @language is Tesseract's name for one, or several joined by +. */
GlfxReader *glfx_reader_new (const gchar *language, GError **error);
void glfx_reader_free (GlfxReader *self);

typedef struct {
  /* Its bytes in the text, and its columns in the picture. */
  gsize start, end;
  gint left, right;
} GlfxWord;

/* Returns the words of @line with a space between each two, and appends a GlfxWord for each. */
gchar *glfx_reader_read (GlfxReader *self, GlfxGrey line, GArray *words);
