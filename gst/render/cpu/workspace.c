#include "render/cpu/workspace.h"

/* More threads than this only wait for memory. */
#define MAX_THREADS 16
/* The jobs of a frame come closer together than a thread can sleep and wake. So a thread that has
 * nothing to do stays awake for this many microseconds first. */
#define SPIN_TIME 50

typedef struct {
  gpointer data;
  gsize size;
  gboolean is_lent, was_lent;
} Buffer;

struct GlfxWorkspace {
  GThreadPool *workers;
  gint max_workers;
  /* Buffers are reused, as the page faults of fresh memory take longer than filtering it. */
  GArray *buffers;
  GPtrArray *copies;
  /* From the bytes of a GlfxResampling to its GlfxWeights: those of this frame, and of the last. */
  GHashTable *tables, *old_tables;

  void (*task) (gconstpointer data, gint number);
  gconstpointer data;
  gint n_tasks;
  /* These are atomic. */
  gint n_unclaimed, n_unfinished, n_awake;
  /* Whoever finishes the last task pushes one item here. */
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

GlfxWorkspace *
glfx_workspace_new (void)
{
  GlfxWorkspace *self = g_new0 (GlfxWorkspace, 1);

  self->max_workers = MIN (g_get_num_processors (), MAX_THREADS) - 1;
  self->buffers = g_array_new (FALSE, FALSE, sizeof (Buffer));
  g_array_set_clear_func (self->buffers, clear_buffer);
  self->copies = g_ptr_array_new_with_free_func (g_free);
  self->tables = new_tables ();
  self->old_tables = new_tables ();
  self->finished = g_async_queue_new ();
  return self;
}

void
glfx_workspace_free (GlfxWorkspace *self)
{
  if (self->workers)
    g_thread_pool_free (self->workers, FALSE, TRUE);
  g_array_unref (self->buffers);
  g_ptr_array_unref (self->copies);
  g_hash_table_unref (self->tables);
  g_hash_table_unref (self->old_tables);
  g_async_queue_unref (self->finished);
  g_free (self);
}

void
glfx_workspace_end_frame (GlfxWorkspace *self)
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
glfx_workspace_borrow (GlfxWorkspace *self, gsize size)
{
  for (guint i = 0; i < self->buffers->len; i++) {
    Buffer *buffer = &g_array_index (self->buffers, Buffer, i);

    if (!buffer->is_lent && buffer->size >= size && buffer->size <= 2 * size) {
      buffer->is_lent = buffer->was_lent = TRUE;
      return buffer->data;
    }
  }

  /* An eighth extra lets the next frame reuse the buffer while an animated size grows. */
  const Buffer fresh = { g_aligned_alloc (size + size / 8, 1, GLFX_CACHE_LINE), size + size / 8,
    TRUE, TRUE };
  g_array_append_val (self->buffers, fresh);
  return fresh.data;
}

void
glfx_workspace_give_back (GlfxWorkspace *self, gconstpointer memory)
{
  for (guint i = 0; i < self->buffers->len; i++) {
    Buffer *buffer = &g_array_index (self->buffers, Buffer, i);

    buffer->is_lent &= buffer->data != memory;
  }
}

gpointer
glfx_workspace_copy (GlfxWorkspace *self, gconstpointer data, gsize size)
{
  g_ptr_array_add (self->copies, g_memdup2 (data, size));
  return self->copies->pdata[self->copies->len - 1];
}

const GlfxWeights *
glfx_workspace_get_weights (GlfxWorkspace *self, const GlfxResampling *resampling)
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
run_tasks (GlfxWorkspace *self)
{
  for (gint left; (left = g_atomic_int_get (&self->n_unclaimed)) > 0;) {
    if (!g_atomic_int_compare_and_exchange (&self->n_unclaimed, left, left - 1))
      continue;
    self->task (self->data, self->n_tasks - left);
    if (g_atomic_int_dec_and_test (&self->n_unfinished))
      g_async_queue_push (self->finished, self);
  }
}

/* Returns FALSE if the time is up before @count is above 0, or is 0, as @wants_some says. */
static gboolean
spin (const gint *count, gboolean wants_some)
{
  const gint64 end = g_get_monotonic_time () + SPIN_TIME;

  while ((g_atomic_int_get (count) > 0) != wants_some) {
    if (g_get_monotonic_time () > end)
      return FALSE;
  }
  return TRUE;
}

static void
run_worker (gpointer data, gpointer unused)
{
  GlfxWorkspace *self = data;

  while (spin (&self->n_unclaimed, TRUE))
    run_tasks (self);
  g_atomic_int_add (&self->n_awake, -1);
}

void
glfx_workspace_run (GlfxWorkspace *self, void (*task) (gconstpointer data, gint number),
    gconstpointer data, gint n_tasks, gint n_threads)
{
  const gint n_workers = CLAMP (MIN (n_threads, n_tasks) - 1, 0, self->max_workers);

  if (n_workers == 0) {
    for (gint number = 0; number < n_tasks; number++)
      task (data, number);
    return;
  }
  if (!self->workers)
    self->workers = g_thread_pool_new (run_worker, NULL, self->max_workers, TRUE, NULL);
  self->task = task;
  self->data = data;
  self->n_tasks = n_tasks;
  g_atomic_int_set (&self->n_unfinished, n_tasks);
  g_atomic_int_set (&self->n_unclaimed, n_tasks);
  for (gint i = g_atomic_int_get (&self->n_awake); i < n_workers; i++) {
    g_atomic_int_inc (&self->n_awake);
    g_thread_pool_push (self->workers, self, NULL);
  }
  run_tasks (self);
  spin (&self->n_unfinished, FALSE);
  g_async_queue_pop (self->finished);
}
