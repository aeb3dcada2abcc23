#include "interrupt.h"

#include <signal.h>
#include <stdatomic.h>

static atomic_int count, last_signal;

static void
on_signal (int number)
{
  last_signal = number;
  /* Only a first Ctrl-C keeps the output so far. After more than that, the next signal kills the
   * program, in case an element hangs. */
  count += number == SIGINT ? 1 : 2;
  if (count > 1)
    signal (number, SIG_DFL);
}

void
interrupt_catch (void)
{
  static const int signals[] = { SIGINT, SIGTERM, SIGHUP };

  for (unsigned i = 0; i < sizeof signals / sizeof *signals; i++) {
    /* A signal that is being ignored, as under nohup, stays ignored. */
    if (signal (signals[i], on_signal) == SIG_IGN)
      signal (signals[i], SIG_IGN);
  }
  /* A limit on file size then fails the write, like a full disk. */
  signal (SIGXFSZ, SIG_IGN);
}

int
interrupt_count (void)
{
  return count;
}

void
interrupt_pass_on (void)
{
  if (last_signal) {
    signal (last_signal, SIG_DFL);
    raise (last_signal);
  }
}
