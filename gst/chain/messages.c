#include "chain/messages.h"

void
glfx_post (GstElement *element, GstMessageType type, const GError *error)
{
  gst_element_message_full (element, type, error->domain, error->code,
      g_utf8_make_valid (error->message, -1), NULL, __FILE__, GST_FUNCTION, __LINE__);
}
