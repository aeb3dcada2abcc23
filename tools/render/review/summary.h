/* The closing lines that tell what `roi` has found. */
#pragma once

#include "review/census.h"

void summary_print (const Census *census);
