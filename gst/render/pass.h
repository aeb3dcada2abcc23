/* Turns a picture into a program, keeps that, and runs it. */
#pragma once

#include "render/graph.h"

/* Draws @rect of the picture over the canvas's target. */
void glfx_pass_run (GlfxPicture *picture, GlfxRect rect);
