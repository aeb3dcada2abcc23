/* The members of a group, in their branches. */
#pragma once

#include "element/element.h"

/* Never changes once parsed. Its references are counted with g_atomic_rc_box. */
struct GlfxLayout {
  gchar *description;
  /* Each a GPtrArray of GlfxElement. There is at least one. */
  GPtrArray *branches;
  /* The members of all branches, in order. */
  GQueue members;
  /* The analysers that the description names before its effects. */
  GPtrArray *analysers;
};

GlfxLayout *glfx_layout_new (void);
GlfxLayout *glfx_layout_ref (GlfxLayout *layout);
void glfx_layout_unref (GlfxLayout *layout);

void glfx_layout_add_branch (GlfxLayout *layout);
/* Adds @member to the last branch. */
void glfx_layout_add_member (GlfxLayout *layout, GlfxElement *member);

/* Sets @member to each GlfxFilter of @layout, which may be NULL. */
#define GLFX_FOR_EACH_MEMBER(member, layout)                                                    \
  for (GList *link = (layout) ? (layout)->members.head : NULL; link && ((member) = link->data); \
       link = link->next)

/* The members' effects applied to @input, as the render callback of @group. */
GlfxPicture *glfx_layout_render (const GlfxLayout *layout, GlfxEffect *group, GlfxPicture *input);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GlfxLayout, glfx_layout_unref)
