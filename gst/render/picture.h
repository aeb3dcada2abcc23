/* Makes pictures of other pictures. None of this draws. */
#pragma once

#include "render/draw.h"

/* A picture with @input as the shader's first input. It is opaque if that is. */
GlfxPicture *glfx_picture_derive (GlfxPicture *input, const gchar *shader);

/* @colour is premultiplied RGBA. */
GlfxPicture *glfx_picture_new_solid (const GlfxSpace *space, const gfloat colour[4]);
GlfxPicture *glfx_picture_new_grey (const GlfxSpace *space, gfloat all_channels);
/* The greater of two pictures, channel by channel. If either is NULL, it returns the other. */
GlfxPicture *glfx_picture_maximum (GlfxPicture *a, GlfxPicture *b);
/* Splits each row into runs of @run pixels. A run shows the mean of a block of @columns by @rows
 * pixels, which starts @left pixels into the run and is centred on the row. */
GlfxPicture *glfx_picture_average_block (
    GlfxPicture *picture, gdouble run, gdouble left, gint columns, gint rows);

/* A node that calls glfx_picture_render() when it is settled. */
GlfxPicture *glfx_picture_store (GlfxPicture *picture, GlfxGrid grid);
/* If @picture is a snippet of this @kind, returns its first input. Otherwise returns NULL. */
GlfxPicture *glfx_picture_undo (GlfxPicture *picture, GlfxNodeKind kind);
