/* Inserts a modifier into a main shader. */
#pragma once

#include "shader/assemble/code.h"

/* @shader still has its comments, among which are the markers. */
GlfxCode *glfx_modifier_insert (const GlfxCode *modifier, const GlfxCode *shader, GError **error);
