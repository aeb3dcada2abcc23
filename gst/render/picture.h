/* Makes pictures of other pictures. None of this draws. */
#pragma once

#include "render/draw.h"

/* A picture with @input as the shader's first input. It is opaque if that is. */
GlfxPicture *glfx_picture_derive (GlfxPicture *input, const gchar *shader);

/* @colour is premultiplied RGBA. */
GlfxPicture *glfx_picture_new_solid (const GlfxSpace *space, const gfloat colour[4]);
GlfxPicture *glfx_picture_new_grey (const GlfxSpace *space, gfloat all_channels);
/* Channel by channel. NULL stands for "no other". */
GlfxPicture *glfx_picture_maximum (GlfxPicture *a, GlfxPicture *b);
/* Splits each row into runs of @run pixels. A run shows the mean of a block of @columns by @rows
 * pixels, which starts @left pixels into the run and is centred on the row. */
GlfxPicture *glfx_picture_average_block (
    GlfxPicture *picture, gdouble run, gdouble left, gint columns, gint rows);

/* What glfx_picture_render() will give, once it is needed. */
GlfxPicture *glfx_picture_store (GlfxPicture *picture, GlfxGrid grid);
/* If @picture only applies a snippet of this @kind to another, returns that other. Else NULL. */
GlfxPicture *glfx_picture_undo (GlfxPicture *picture, GlfxNodeKind kind);
