/* Coverage on the CPU: an opaque grey picture, white where an effect applies. */
#pragma once

#include "rig.h"

/* In pixels. */
typedef struct {
  gdouble x, y, width, height;
} Box;

gboolean box_holds (Box box, gint x, gint y);
Box box_grow (Box box, gdouble across, gdouble down);

static inline Pixel
pixel_grey (gfloat level)
{
  return (Pixel){ level, level, level, 1 };
}

/* White at the pixels whose centre lies in any of the boxes. */
Picture *coverage_of_boxes (gint width, gint height, const Box *boxes, gsize n_boxes);
/* For picture_apply(). */
Pixel pixel_invert (Pixel pixel);

/* input + (result - input) x coverage, on alpha-weighted values. */
Picture *coverage_mix (const Picture *input, const Picture *result, const Picture *coverage);

/* An effect that paints black, so that on a white frame it shows its coverage and nothing else. */
#define BLACKOUT "glfxpixelate size=0 tint=0xff000000"
/* Pushes a white frame that carries these boxes of the type "face" through such an effect. */
Picture *coverage_measure (Rig *rig, gint width, gint height, const Box *faces, gsize n_faces);

/* Attaches regions of interest. */
void frame_add_boxes (GstSample *frame, const gchar *type, const Box *boxes, gsize n_boxes);
/* As rig_render(), with boxes of the type "face" on the frame. */
Picture *rig_render_faces (Rig *rig, const Picture *picture, const Box *faces, gsize n_faces);
