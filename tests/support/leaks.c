#include "leaks.h"

#ifdef __SANITIZE_ADDRESS__

#include <dlfcn.h>
#include <sanitizer/lsan_interface.h>

/* GLib's constructor and a scan of the system's plugins leak by design. Their stacks end at
 * g_malloc(), so no suppression could tell them from ours. */
__attribute__ ((used, section (".preinit_array"))) static void (*const first) (
    void) = __lsan_disable;

/* The scan also starts Pango's font thread, which the above does not reach. Tesseract
 * itself leaks an outline for some lines. */
const char *
__lsan_default_suppressions (void)
{
  return "leak:libfontconfig.so\nleak:tesseract::make_single_row";
}

/* What the GL driver's globals point to would count as lost once it was unloaded. */
int
dlclose (void *handle)
{
  return 0;
}

#endif

void
leaks_start_counting (void)
{
#ifdef __SANITIZE_ADDRESS__
  __lsan_enable ();
#endif
}
