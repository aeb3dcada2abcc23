/* What keeps a redaction from failing open. It holds for redact, and for the groups around one. */

#pragma once

#include "chain/frame.h"
#include "chain/walk.h"
#include "inputs/image.h"
#include "inputs/timedboxes.h"

/* For a redaction, in its turn among the effects: fails where what it covers would show anyway. */
gboolean glfx_redaction_check_place (
    const gchar *name, gboolean has_roi, const GlfxWalk *walk, GError **error);

/* Fails if an effect before it has put a picture into the frame that @roi was not searched in.
 * Unless glfx @detects, a file is taken as it is. */
gboolean glfx_redaction_check_pasted (
    const gchar *name, const gchar *roi, gboolean detects, const GlfxWalk *walk, GError **error);
/* For the same reason, takes the marks off @output that no longer hold for it. */
void glfx_redaction_revoke_marks (GstBuffer *output, const GlfxWalk *walk);

/* Fails for a mask that is not made to hide what it shows. */
gboolean glfx_redaction_check_mask (const gchar *name, const GlfxImage *mask, GError **error);

/* Warns, and returns FALSE, if one of @rows starts after the video, which has played up to @end. */
gboolean glfx_redaction_check_row_times (
    const gchar *name, const GArray *rows, gdouble end, GstElement *element);

/* These set the error for a @region, in shares, or for a numbered shape that is off the frame. They
 * return FALSE. */
gboolean glfx_redaction_refuse_region (const gchar *name, GlfxRect region, GError **error);
gboolean glfx_redaction_refuse_shape (
    const gchar *name, const gchar *kind, guint number, GlfxRect frame, GError **error);

/* The same, for a row that glfx_timed_boxes_find() has returned. */
gboolean glfx_redaction_refuse_row (
    const gchar *name, const GlfxTimedBox *row, const GlfxStage *stage, GError **error);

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
 * starts the walk's `stage`. */
void glfx_moved_meta_read (const GlfxFrameContext *frame, GlfxWalk *walk);
void glfx_moved_meta_write (GstBuffer *buffer, const GlfxFrameContext *frame, const GlfxWalk *walk);
