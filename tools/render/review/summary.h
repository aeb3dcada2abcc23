/* The closing lines that tell what `roi` has found. */
#pragma once

#include "review/boxlog.h"

void summary_print (const BoxLog *box_log);
