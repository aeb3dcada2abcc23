#include "vision/model.h"

#include <glib/gstdio.h>

#define MAX_MIB 256

static gchar *
find_usual (const gchar *name)
{
  const gchar *chosen = g_getenv ("GLFX_MODEL_PATH");
  g_autofree gchar *installed = g_build_filename (GLFX_MODEL_DIR, name, NULL);

  if (chosen && *chosen)
    return g_build_filename (chosen, name, NULL);
  if (g_file_test (installed, G_FILE_TEST_EXISTS))
    return g_steal_pointer (&installed);
  return g_build_filename (g_get_user_data_dir (), "glfx", "models", name, NULL);
}

static gpointer
refuse (const gchar *fault, GError **error)
{
  g_set_error_literal (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_READ, fault);
  return NULL;
}

/* @sha256 may be NULL. */
static GlfxNetwork *
read_network (const gchar *path, const gchar *sha256, GError **error)
{
  GStatBuf status;
  gchar *data;
  gsize size;

  if (g_stat (path, &status) != 0 || !S_ISREG (status.st_mode))
    return refuse ("there is no such file", error);
  if (status.st_size > MAX_MIB << 20)
    return refuse ("it is over 256 MiB", error);
  if (!g_file_get_contents (path, &data, &size, error))
    return NULL;

  g_autoptr (GBytes) bytes = g_bytes_new_take (data, size);
  g_autofree gchar *sum = g_compute_checksum_for_bytes (G_CHECKSUM_SHA256, bytes);
  return sha256 && !g_str_equal (sum, sha256) ? refuse ("the file is damaged", error)
                                              : glfx_network_new (bytes, error);
}

gboolean
glfx_model_load (GlfxModel *model, const GlfxModelInfo *usual, const gchar *own, GError **error)
{
  g_autofree gchar *path = own ? g_strdup (own) : find_usual (usual->file_name);
  g_autofree gchar *folder = g_path_get_dirname (path), *quoted = g_shell_quote (folder);

  if (model->network && g_str_equal (path, model->path))
    return TRUE;
  glfx_model_clear (model);
  model->advice = own
      ? g_strdup_printf (
            "\"%s\": it must be an ONNX file with the layout of %s", path, usual->file_name)
      : g_strdup_printf ("%s: get it with \"glfx-get-models %s\"", usual->file_name, quoted);
  model->network = read_network (path, own ? NULL : usual->sha256, error);
  model->path = g_steal_pointer (&path);
  return model->network != NULL;
}

void
glfx_model_clear (GlfxModel *model)
{
  g_clear_pointer (&model->network, glfx_network_free);
  g_clear_pointer (&model->path, g_free);
  g_clear_pointer (&model->advice, g_free);
}
