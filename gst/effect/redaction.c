#include "effect/redaction.h"

#include "shaders.h"

/* Above the noise that a lossy codec leaves in black, and below the luma of dark blue. */
#define MASK_THRESHOLD (1. / 32)

/* Effects that are off count too, so that switching one on cannot stop a running stream. */
gboolean
glfx_redaction_check_place (const GlfxEffect *effect, GlfxMoment *moment, GError **error)
{
  const guint flags = effect->info->flags;

  if (flags & GLFX_EFFECT_HIDES && moment->n_forks > 0) {
    g_set_error (error, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_SETTINGS,
        "glfx%s would leak in a group with several branches, as the other branches still show the "
        "picture: put it before the group",
        effect->info->name);
    return FALSE;
  }

  /* A detector that runs after the move sees the moved picture, so its boxes are right. */
  if (flags & GLFX_EFFECT_HIDES && moment->moved_by &&
      (moment->boxes_are_older || !effect->values[GLFX_ROI].text)) {
    g_set_error (error, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_SETTINGS,
        "glfx%s would leak after glfx%s, which moves pixels out of their boxes: put it first",
        effect->info->name, moment->moved_by);
    return FALSE;
  }

  if (glfx_effect_moves_pixels (effect)) {
    moment->moved_by = effect->info->name;
    moment->boxes_are_older = TRUE;
  }
  return TRUE;
}

static gchar *
write_as_shares (GlfxRect region, const GstVideoInfo *info)
{
  const gdouble x = region.min[GLFX_X] / info->width, y = region.min[GLFX_Y] / info->height;
  const gdouble shares[] = { x / info->width, y / info->height,
    (region.max[GLFX_X] / info->width - x) / info->width,
    (region.max[GLFX_Y] / info->height - y) / info->height };
  GString *text = g_string_new (NULL);
  gchar number[G_ASCII_DTOSTR_BUF_SIZE];

  for (guint i = 0; i < G_N_ELEMENTS (shares); i++)
    g_string_append_printf (text, " %s=%s", glfx_params_get (NULL, GLFX_REGION_X + i)->name,
        g_ascii_formatd (number, sizeof number, "%.4g", shares[i]));
  return g_string_free (text, FALSE);
}

gboolean
glfx_redaction_check_region (GlfxEffect *effect, GlfxRect region, GError **error)
{
  const GstVideoInfo *info = effect->moment->info;
  const GlfxRect frame = { .max = { info->width, info->height } };

  /* An application may move a box off the frame, or keep it empty until it is needed. */
  if (!effect->hides || effect->values[GLFX_REGION_INVERT].number || glfx_rect_is_empty (region))
    return TRUE;
  effect->record.region_has_shown |= !glfx_rect_is_empty (glfx_rect_intersect (region, frame));
  if (effect->record.region_has_shown)
    return TRUE;

  g_autofree gchar *shares = write_as_shares (region, info);
  g_set_error (error, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_SETTINGS,
      "The box of glfx%s lies wholly off the frame, so it would hide nothing. Its numbers are "
      "shares "
      "of the frame, from 0 to 1; if yours are pixels, write%s",
      effect->info->name, shares);
  return FALSE;
}

GlfxPicture *
glfx_redaction_harden (GlfxPicture *mask, gboolean inverted)
{
  GlfxPicture *hard = glfx_picture_derive (mask, glfx_step_glsl);

  glfx_picture_set_uniform (
      hard, "edge", GLFX_FLOATS (inverted ? 1 - MASK_THRESHOLD : MASK_THRESHOLD));
  hard->fixed = TRUE;
  return hard;
}

GlfxRect
glfx_redaction_widen (const GlfxMoment *moment, GlfxRect rect)
{
  const gint *block = moment->chroma_block;

  if (glfx_rect_is_empty (rect))
    return rect;
  return glfx_rect_intersect (
      glfx_grid_get_rect (glfx_grid_cover (rect, block[GLFX_X], block[GLFX_Y])),
      (GlfxRect){ .max = { moment->info->width, moment->info->height } });
}

GlfxPicture *
glfx_redaction_seal (
    const GlfxMoment *moment, GlfxPicture *input, GlfxPicture *hidden, GlfxPicture *coverage)
{
  const GlfxVideo *video = moment->video;

  if (moment->chroma_block[GLFX_X] * moment->chroma_block[GLFX_Y] == 1)
    return input;

  GlfxPicture *shared = glfx_picture_new (input->canvas, glfx_shared_chroma_glsl, NULL);
  glfx_picture_set_texels (shared, "coverage", coverage);
  glfx_picture_set_constant (shared, "COLUMNS", moment->chroma_block[GLFX_X]);
  glfx_picture_set_constant (shared, "ROWS", moment->chroma_block[GLFX_Y]);
  if (input == video->picture && GST_VIDEO_INFO_IS_YUV (video->info) &&
      glfx_format_get_component (video->info, GST_VIDEO_COMP_Y).block_height == 1)
    hidden = glfx_video_decode (video, glfx_format_get_luma_decoding (video->info));
  return glfx_picture_mix (input, hidden, shared);
}
