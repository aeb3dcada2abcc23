/* A plane folded into quarters, one in each channel. A streak that looks the same from each quarter
 * then does all four at once. */
#pragma once

#include "render/plane.h"

/* In the plane's own samples. Along each axis, the first part lies before `split`, and stays where
 * it is. The second is taken from p x `sign` + `shift`. */
typedef struct {
  gdouble split[GLFX_N_AXES], sign[GLFX_N_AXES], shift[GLFX_N_AXES];
  /* Where the quarters of the wanted area lie once folded. */
  GlfxRect area;
} GlfxFold;

/* By moving the quarters of @area, or else by mirroring them at @centre, which is on a sample's
 * middle or its border. */
GlfxFold glfx_fold_plan (GlfxRect area, const gdouble *centre);

/* The component at @offset in @plane, folded, in @area of @space, whose pixels are its samples.
 * The plane's edges go on. */
GlfxPicture *glfx_fold (const GlfxFold *fold, const GlfxPlane *plane, guint offset,
    const GlfxSpace *space, GlfxRect area);
/* The plane that holds these stored components, in @area of the frame. */
GlfxPicture *glfx_unfold (
    const GlfxFold *fold, const GlfxPlane *plane, GlfxPicture *const *components, GlfxRect area);
