#define _GNU_SOURCE
#include "vision/screen/reader.h"

#include <dlfcn.h>
#include <math.h>
#include <tesseract/capi.h>

/* Tesseract misreads a screen's small letters far less once a line is about this many pixels high,
 * and wants a white border. Its widths are 16-bit numbers. */
enum {
  HEIGHT = 40,
  BORDER = 12,
  MAX_WIDTH = 30000,
};

struct GlfxReader {
  gchar *language;
  /* An engine serves one thread at a time, so those that are idle wait here. */
  GAsyncQueue *engines;
};

static void
free_engine (gpointer engine)
{
  TessBaseAPIDelete (engine);
}

static TessBaseAPI *
new_engine (const gchar *language)
{
  TessBaseAPI *engine = TessBaseAPICreate ();

  /* Its log could quote what it reads. */
  TessBaseAPISetVariable (engine, "debug_file", "/dev/null");
  if (TessBaseAPIInit2 (engine, NULL, language, OEM_LSTM_ONLY) != 0) {
    free_engine (engine);
    return NULL;
  }
  TessBaseAPISetPageSegMode (engine, PSM_SINGLE_LINE);
  TessBaseAPISetVariable (engine, "tessedit_do_invert", "0");
  return engine;
}

GlfxReader *
glfx_reader_new (const gchar *language, GError **error)
{
  TessBaseAPI *engine = *language ? new_engine (language) : NULL;

  if (!engine) {
    g_set_error (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NOT_FOUND,
        "Tesseract has no data for the language \"%s\": install tesseract-ocr-%s", language,
        language);
    return NULL;
  }

  const GlfxReader self = { g_strdup (language), g_async_queue_new_full (free_engine) };
  g_async_queue_push (self.engines, engine);
  return g_memdup2 (&self, sizeof self);
}

void
glfx_reader_free (GlfxReader *self)
{
  g_async_queue_unref (self->engines);
  g_free (self->language);
  g_free (self);
}

/* Turns OpenMP off for this thread. Lines are already read in parallel, so Tesseract's own threads
 * would spin on the same cores, and make it many times slower. */
static void
keep_to_this_thread (void)
{
  void (*set_levels) (int) = dlsym (RTLD_DEFAULT, "omp_set_max_active_levels");

  if (set_levels)
    set_levels (0);
}

/* Makes the commonest brightness white, and the ink black, whether that was darker or lighter. */
static void
whiten (GlfxGrey grey)
{
  guint counts[G_MAXUINT8 + 1] = { 0 };
  gint paper = 0, darkest = G_MAXUINT8, lightest = 0;

  for (gint y = 0; y < grey.height; y++) {
    for (gint x = 0; x < grey.width; x++)
      counts[glfx_grey_get_row (grey, y)[x]]++;
  }
  for (gint code = 0; code <= G_MAXUINT8; code++) {
    paper = counts[code] > counts[paper] ? code : paper;
    darkest = counts[code] > 0 ? MIN (darkest, code) : darkest;
    lightest = counts[code] > 0 ? code : lightest;
  }

  const gint contrast =
      paper - darkest > lightest - paper ? darkest - paper : MAX (lightest - paper, 1);
  for (gint y = 0; y < grey.height; y++) {
    guint8 *row = glfx_grey_get_row (grey, y);

    for (gint x = 0; x < grey.width; x++)
      row[x] = G_MAXUINT8 - MIN (ABS ((row[x] - paper) * G_MAXUINT8 / contrast), G_MAXUINT8);
  }
}

static void
collect_words (TessBaseAPI *engine, gdouble scale, GString *text, GArray *words)
{
  TessResultIterator *results = TessBaseAPIGetIterator (engine);

  for (gboolean goes_on = results != NULL; goes_on;
       goes_on = TessResultIteratorNext (results, RIL_WORD)) {
    char *spelling = TessResultIteratorGetUTF8Text (results, RIL_WORD);
    int left, top, right, bottom;

    if (spelling &&
        TessPageIteratorBoundingBox (
            TessResultIteratorGetPageIterator (results), RIL_WORD, &left, &top, &right, &bottom)) {
      g_string_append (text, text->len > 0 ? " " : "");

      const GlfxWord word = { text->len, text->len + strlen (spelling),
        floor ((left - BORDER) / scale), ceil ((right - BORDER) / scale) };
      g_string_append (text, spelling);
      g_array_append_val (words, word);
    }
    TessDeleteText (spelling);
  }
  if (results)
    TessResultIteratorDelete (results);
}

gchar *
glfx_reader_read (GlfxReader *self, GlfxGrey line, GArray *words)
{
  TessBaseAPI *engine = g_async_queue_try_pop (self->engines);
  const gdouble scale = MIN ((gdouble) HEIGHT / line.height, (gdouble) MAX_WIDTH / line.width);
  const GlfxArea inner = { BORDER, BORDER / 3, MAX (round (scale * line.width), 1),
    MAX (round (scale * line.height), 1) };
  g_auto (GlfxGrey) page = glfx_grey_new (inner.width + 2 * inner.x, inner.height + 2 * inner.y);
  g_auto (GlfxGrey) whitened = glfx_grey_copy (line);
  GString *text = g_string_new (NULL);

  /* If no further engine can be made, one of those that exist will soon be idle. */
  engine = engine ? engine : new_engine (self->language);
  engine = engine ? engine : g_async_queue_pop (self->engines);
  whiten (whitened);
  memset (page.data, G_MAXUINT8, page.height * page.stride);
  glfx_grey_resize (whitened, glfx_grey_crop (page, inner));
  keep_to_this_thread ();
  TessBaseAPISetImage (engine, page.data, page.width, page.height, 1, page.stride);
  if (TessBaseAPIRecognize (engine, NULL) == 0)
    collect_words (engine, scale, text, words);
  TessBaseAPIClear (engine);
  g_async_queue_push (self->engines, engine);
  return g_string_free (text, FALSE);
}
