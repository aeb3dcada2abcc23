/* Work that runs on all the cores there are. Every analyser of the process shares the threads. */
#pragma once

#include <glib.h>

typedef gboolean (*GlfxJobFunc) (gpointer data, GError **error);

/* A group of jobs that one thread starts and waits for. All zero is an empty one. */
typedef struct {
  GQueue started;
} GlfxJobs;

/* @data must stay until the group is finished or cancelled. */
void glfx_jobs_start (GlfxJobs *jobs, GlfxJobFunc func, gpointer data);
/* Runs the jobs that no other thread has begun, and waits for the rest. Gives the first error. */
gboolean glfx_jobs_finish (GlfxJobs *jobs, GError **error);
/* Drops the jobs that have not begun, and waits for the rest. */
void glfx_jobs_cancel (GlfxJobs *jobs);
