/* What keeps a redaction from failing open. It holds for redact, and for the groups around one. */

#pragma once

#include "chain/frame.h"
#include "chain/walk.h"
#include "inputs/image.h"
#include "inputs/timedboxes.h"

/* Fails if a redaction stands where what it covers would show anyway: in a branch, or after an
 * effect that moves pixels. */
gboolean glfx_redaction_check_place (
    const gchar *name, gboolean has_roi, const GlfxWalk *walk, GError **error);

/* Fails if an earlier effect has laid a picture on the frame that may show what @roi names, since
 * no detector has looked at that picture. Without @detects, only layers count and image files are
 * trusted. */
gboolean glfx_redaction_check_pasted (
    const gchar *name, const gchar *roi, gboolean detects, const GlfxWalk *walk, GError **error);
/* Removes each analyser's mark from @output if a picture that was laid on may show what that
 * analyser looks for. */
void glfx_redaction_revoke_marks (GstBuffer *output, const GlfxWalk *walk);

/* Fails for the analyser's mask @person, which is too unreliable to hide people with. */
gboolean glfx_redaction_check_mask (const gchar *name, const GlfxImage *mask, GError **error);

/* Warns, and returns FALSE, if one of @rows starts after the video, which has played up to @end. */
gboolean glfx_redaction_check_row_times (
    const gchar *name, const GArray *rows, gdouble end, GstElement *element);

/* These set the error for a @region, in fractions, or for a numbered shape that is off the frame.
 * They return FALSE. */
gboolean glfx_redaction_refuse_region (const gchar *name, GlfxRect region, GError **error);
gboolean glfx_redaction_refuse_shape (
    const gchar *name, const gchar *kind, guint number, GlfxRect frame, GError **error);

/* The same, for a row that glfx_timed_boxes_find() has returned. */
gboolean glfx_redaction_refuse_row (
    const gchar *name, const GlfxTimedBox *row, const GlfxStage *stage, GError **error);

/* The same, for a shape that cannot be followed into the second copy of the picture that glfxfit
 * shows in its bars. */
gboolean glfx_redaction_refuse_echo (const gchar *name, GError **error);

/* Thresholds a soft mask, so that all of it counts in full. An @inverted one counts wherever it is
 * not white. */
GlfxPicture *glfx_redaction_harden (GlfxPicture *mask, gboolean inverted);

/* Grows @rect to the edges of the chroma samples that it touches. */
GlfxRect glfx_redaction_widen (const GlfxFrameContext *frame, GlfxRect rect);

/* A chroma sample on the edge of @coverage holds the colour of what is covered. Returns @input
 * without such samples: the other pixels that share one keep only their brightness, or show @hidden
 * if an earlier effect may have mixed colour into that. */
GlfxPicture *glfx_redaction_seal (
    const GlfxFrameContext *frame, GlfxPicture *input, GlfxPicture *hidden, GlfxPicture *coverage);

/* A meta on the buffer tells later elements that an effect has moved or scaled its pixels. Reading
 * it fills in a new walk's `stage`, `moved_by` and `boxes_are_older`. */
void glfx_moved_meta_read (const GlfxFrameContext *frame, GlfxWalk *walk);
void glfx_moved_meta_write (GstBuffer *buffer, const GlfxFrameContext *frame, const GlfxWalk *walk);
