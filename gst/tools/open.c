#include "open.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <unistd.h>

#include "decoder.h"
#include "pictures.h"
#include "pipeline.h"
#include "still.h"
#include "truncation.h"

static gboolean
check_file (Input *input, GError **error)
{
  const gchar *path = input->path;

  if (g_access (path, R_OK) != 0)
    return fail (error, "%s", g_strerror (errno));
  if (!g_file_test (path, G_FILE_TEST_IS_REGULAR))
    return fail (error, "it is not a regular file");

  g_autoptr (GMappedFile) file = g_mapped_file_new (path, FALSE, error);
  if (!file)
    return FALSE;
  gsize size = g_mapped_file_get_length (file);
  if (size == 0)
    return fail (error, "the file is empty");

  input->is_picture = picture_is_one (path);

  const guint8 *data = (const guint8 *) g_mapped_file_get_contents (file);
  const gchar *obstacle = is_truncated (data, size)
      ? "the file is truncated"
      : picture_find_obstacle (data, size, input->is_picture);
  return !obstacle || fail (error, "%s", obstacle);
}

gboolean
input_open (Input *input, GstBin *pipeline, GError **error)
{
  input->duration = GST_CLOCK_TIME_NONE;
  if (check_file (input, error)) {
    if (!input->is_picture)
      return decoder_open (input, pipeline, error);
    if (picture_open (input, pipeline, error))
      return TRUE;
  }
  g_prefix_error (error, "cannot read '%s': ", input->path);
  return FALSE;
}

void
input_clear (Input *input)
{
  gst_clear_caps (&input->copyable_audio);
  g_clear_pointer (&input->audio, g_list_free);
  g_clear_pointer (&input->held, g_list_free);
  g_clear_pointer (&input->icc_profile, g_free);
}
