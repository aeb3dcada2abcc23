#include "render/cpu/workshop.h"

/* More threads than this only wait for memory. */
#define MAX_THREADS 16

typedef struct {
  gpointer data;
  gsize size;
  gboolean is_lent, was_lent;
} Buffer;

struct GlfxWorkshop {
  GThreadPool *helpers;
  gint most_helpers;
  /* Fresh memory costs a page fault for every 4 KiB, which is more than filtering it. */
  GArray *buffers;
  GPtrArray *copies;
  /* From the bytes of a GlfxResampling to its GlfxWeights: those of this frame, and of the last. */
  GHashTable *tables, *old_tables;

  void (*task) (gconstpointer data, gint number);
  gconstpointer data;
  gint n_tasks, next_task;
  /* Each worker pushes one item here when no task is left. */
  GAsyncQueue *finished;
};

static void
clear_buffer (gpointer buffer)
{
  g_aligned_free (((Buffer *) buffer)->data);
}

static GHashTable *
new_tables (void)
{
  return g_hash_table_new_full (g_bytes_hash, g_bytes_equal, (GDestroyNotify) g_bytes_unref,
      (GDestroyNotify) glfx_weights_free);
}

GlfxWorkshop *
glfx_workshop_new (void)
{
  GlfxWorkshop *self = g_new0 (GlfxWorkshop, 1);

  self->most_helpers = MIN (g_get_num_processors (), MAX_THREADS) - 1;
  self->buffers = g_array_new (FALSE, FALSE, sizeof (Buffer));
  g_array_set_clear_func (self->buffers, clear_buffer);
  self->copies = g_ptr_array_new_with_free_func (g_free);
  self->tables = new_tables ();
  self->old_tables = new_tables ();
  self->finished = g_async_queue_new ();
  return self;
}

void
glfx_workshop_free (GlfxWorkshop *self)
{
  if (self->helpers)
    g_thread_pool_free (self->helpers, FALSE, TRUE);
  g_array_unref (self->buffers);
  g_ptr_array_unref (self->copies);
  g_hash_table_unref (self->tables);
  g_hash_table_unref (self->old_tables);
  g_async_queue_unref (self->finished);
  g_free (self);
}

void
glfx_workshop_end_frame (GlfxWorkshop *self)
{
  for (guint i = self->buffers->len; i-- > 0;) {
    Buffer *buffer = &g_array_index (self->buffers, Buffer, i);

    if (buffer->was_lent)
      buffer->is_lent = buffer->was_lent = FALSE;
    else
      g_array_remove_index_fast (self->buffers, i);
  }
  g_ptr_array_set_size (self->copies, 0);
  g_hash_table_unref (self->old_tables);
  self->old_tables = self->tables;
  self->tables = new_tables ();
}

gpointer
glfx_workshop_borrow (GlfxWorkshop *self, gsize size)
{
  for (guint i = 0; i < self->buffers->len; i++) {
    Buffer *buffer = &g_array_index (self->buffers, Buffer, i);

    if (!buffer->is_lent && buffer->size >= size && buffer->size <= 2 * size) {
      buffer->is_lent = buffer->was_lent = TRUE;
      return buffer->data;
    }
  }

  /* A little room lets the next frame's serve, where a value glides. */
  const Buffer fresh = { g_aligned_alloc (size + size / 8, 1, GLFX_CACHE_LINE), size + size / 8,
    TRUE, TRUE };
  g_array_append_val (self->buffers, fresh);
  return fresh.data;
}

void
glfx_workshop_give_back (GlfxWorkshop *self, gconstpointer memory)
{
  for (guint i = 0; i < self->buffers->len; i++) {
    Buffer *buffer = &g_array_index (self->buffers, Buffer, i);

    buffer->is_lent &= buffer->data != memory;
  }
}

gpointer
glfx_workshop_copy (GlfxWorkshop *self, gconstpointer data, gsize size)
{
  g_ptr_array_add (self->copies, g_memdup2 (data, size));
  return self->copies->pdata[self->copies->len - 1];
}

const GlfxWeights *
glfx_workshop_get_weights (GlfxWorkshop *self, const GlfxResampling *resampling)
{
  g_autoptr (GBytes) key = g_bytes_new (resampling, sizeof *resampling);
  gpointer old_key, weights = g_hash_table_lookup (self->tables, key);

  if (weights)
    return weights;
  if (g_hash_table_steal_extended (self->old_tables, key, &old_key, &weights))
    g_bytes_unref (old_key);
  else
    weights = glfx_weights_new (resampling);
  g_hash_table_insert (self->tables, g_steal_pointer (&key), weights);
  return weights;
}

static void
work (GlfxWorkshop *self)
{
  for (gint number; (number = g_atomic_int_add (&self->next_task, 1)) < self->n_tasks;)
    self->task (self->data, number);
}

static void
help (gpointer data, gpointer unused)
{
  GlfxWorkshop *self = data;

  work (self);
  g_async_queue_push (self->finished, self);
}

void
glfx_workshop_run (GlfxWorkshop *self, void (*task) (gconstpointer data, gint number),
    gconstpointer data, gint n_tasks, gint n_threads)
{
  const gint n_helpers = CLAMP (MIN (n_threads, n_tasks) - 1, 0, self->most_helpers);

  if (n_helpers > 0 && !self->helpers)
    self->helpers = g_thread_pool_new (help, NULL, self->most_helpers, TRUE, NULL);
  self->task = task;
  self->data = data;
  self->n_tasks = n_tasks;
  self->next_task = 0;
  for (gint i = 0; i < n_helpers; i++)
    g_thread_pool_push (self->helpers, self, NULL);
  work (self);
  for (gint i = 0; i < n_helpers; i++)
    g_async_queue_pop (self->finished);
}
