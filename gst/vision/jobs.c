#include "vision/jobs.h"

/* The thread pool and the GlfxJobs each hold a reference to this GRcBox. Whichever thread runs the
 * job holds its lock meanwhile. */
typedef struct {
  GMutex lock;
  /* NULL once it has run. */
  GlfxJobFunc func;
  gpointer data;
  GError *error;
} Job;

static void
job_clear (gpointer data)
{
  Job *job = data;

  g_mutex_clear (&job->lock);
  g_clear_error (&job->error);
}

/* Runs the job unless it has run, and releases its lock, which the caller must hold. */
static void
run_locked (Job *job)
{
  if (job->func)
    job->func (job->data, &job->error);
  job->func = NULL;
  g_mutex_unlock (&job->lock);
}

static void
run_in_pool (gpointer data, gpointer unused)
{
  Job *job = data;

  if (g_mutex_trylock (&job->lock))
    run_locked (job);
  g_atomic_rc_box_release_full (job, job_clear);
}

/* The pool keeps its threads. Threads that came and went would each leave the memory that a network
 * has freed in another of glibc's arenas, so that the process would keep growing. */
static gpointer
make_pool (gpointer unused)
{
  return g_thread_pool_new (run_in_pool, NULL, g_get_num_processors (), TRUE, NULL);
}

void
glfx_jobs_start (GlfxJobs *jobs, GlfxJobFunc func, gpointer data)
{
  static GOnce pool = G_ONCE_INIT;
  Job *job = g_atomic_rc_box_new0 (Job);

  g_mutex_init (&job->lock);
  job->func = func;
  job->data = data;
  g_queue_push_tail (&jobs->started, job);
  g_thread_pool_push (g_once (&pool, make_pool, NULL), g_atomic_rc_box_acquire (job), NULL);
}

static gboolean
end (GlfxJobs *jobs, gboolean cancels, GError **error)
{
  g_autoptr (GError) first = NULL;

  for (const GList *link = jobs->started.head; link; link = link->next) {
    Job *job = link->data;

    if (g_mutex_trylock (&job->lock)) {
      job->func = cancels ? NULL : job->func;
      run_locked (job);
    }
  }
  for (Job *job; (job = g_queue_pop_head (&jobs->started));) {
    g_mutex_lock (&job->lock);
    run_locked (job);
    first = first ? first : g_steal_pointer (&job->error);
    g_atomic_rc_box_release_full (job, job_clear);
  }
  if (!first)
    return TRUE;
  g_propagate_error (error, g_steal_pointer (&first));
  return FALSE;
}

gboolean
glfx_jobs_finish (GlfxJobs *jobs, GError **error)
{
  return end (jobs, FALSE, error);
}

void
glfx_jobs_cancel (GlfxJobs *jobs)
{
  end (jobs, TRUE, NULL);
}
