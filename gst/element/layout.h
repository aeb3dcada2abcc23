/* The members of a group, in their branches. */
#pragma once

#include "element/element.h"

/* Never changes once parsed. Its references are counted with g_atomic_rc_box. */
struct GlfxLayout {
  gchar *description;
  /* Each a GPtrArray of GlfxElement. There is at least one. */
  GPtrArray *branches;
};

GlfxLayout *glfx_layout_new (void);
GlfxLayout *glfx_layout_ref (GlfxLayout *layout);
void glfx_layout_unref (GlfxLayout *layout);

void glfx_layout_add_branch (GlfxLayout *layout);
/* Adds @member to the last branch. */
void glfx_layout_add_member (GlfxLayout *layout, GlfxElement *member);

typedef gboolean (*GlfxMemberFunc) (GlfxFilter *member, gpointer data);

/* Visits the members in order while @func returns TRUE, and returns whether it always did. */
gboolean glfx_layout_all (const GlfxLayout *layout, GlfxMemberFunc func, gpointer data);

/* The members' effects applied to @input, as the render callback of @group. */
GlfxPicture *glfx_layout_render (const GlfxLayout *layout, GlfxEffect *group, GlfxPicture *input);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GlfxLayout, glfx_layout_unref)
