/* What keeps a redaction from failing open. It holds for redact, and for the groups around one. */

#pragma once

#include "coverage/frame.h"

/* For a redaction, in its turn among the effects: fails where what it covers would show anyway. */
gboolean glfx_redaction_check_place (
    const gchar *name, gboolean has_roi, const GlfxFrameContext *frame, GError **error);

/* These set the error for a @region, in shares, or for a numbered shape that is off the frame. They
 * return FALSE. */
gboolean glfx_redaction_refuse_region (const gchar *name, GlfxRect region, GError **error);
gboolean glfx_redaction_refuse_shape (
    const gchar *name, const gchar *kind, guint number, GlfxRect frame, GError **error);

/* The same, for a shape that cannot be followed into the stage's echo. */
gboolean glfx_redaction_refuse_echo (const gchar *name, GError **error);

/* Makes all of a soft mask count in full. An @inverted one counts where it is not white. */
GlfxPicture *glfx_redaction_harden (GlfxPicture *mask, gboolean inverted);

/* The whole chroma samples that @rect touches. */
GlfxRect glfx_redaction_widen (const GlfxFrameContext *frame, GlfxRect rect);

/* A chroma sample on the edge of @coverage holds the colour of what is covered. Returns @input
 * without such samples: the other pixels that share one keep only their brightness, or show @hidden
 * if an earlier effect may have mixed colour into that. */
GlfxPicture *glfx_redaction_seal (
    const GlfxFrameContext *frame, GlfxPicture *input, GlfxPicture *hidden, GlfxPicture *coverage);

/* A mark on a buffer tells later elements that an effect has moved its pixels. Reading it
 * starts the frame's `stage`. */
void glfx_moved_meta_read (GlfxFrameContext *frame);
void glfx_moved_meta_write (GstBuffer *buffer, const GlfxFrameContext *frame);
