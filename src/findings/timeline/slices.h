/* Slices of a matrix: all of it, a family, or the cells that share up to three axis values. */
#pragma once

#include "findings/timeline/lanes.h"

/* Returns each distinct slice of two lanes or more as a GPtrArray of Lane, widest first. */
GPtrArray *slices_find(const GPtrArray *lanes);
