/* What keeps a redaction from failing open. It holds for redact, and for the groups around one. */

#pragma once

#include "effect/effect.h"

/* Fails where what @effect covers would show anyway. Call it for every effect, in order. */
gboolean glfx_redaction_check_place (const GlfxEffect *effect, GlfxMoment *moment, GError **error);

/* Fails for a box that stands still and has never been on the frame. */
gboolean glfx_redaction_check_region (GlfxEffect *effect, GlfxRect region, GError **error);

/* Makes all of a soft mask count in full. An @inverted one counts where it is not white. */
GlfxPicture *glfx_redaction_harden (GlfxPicture *mask, gboolean inverted);

/* The whole chroma samples that @rect touches. */
GlfxRect glfx_redaction_widen (const GlfxMoment *moment, GlfxRect rect);

/* A chroma sample on the edge of @coverage holds the colour of what is covered. Returns @input
 * without such samples: the other pixels that share one keep only their brightness, or show @hidden
 * if an earlier effect may have mixed colour into that. */
GlfxPicture *glfx_redaction_seal (
    const GlfxMoment *moment, GlfxPicture *input, GlfxPicture *hidden, GlfxPicture *coverage);
