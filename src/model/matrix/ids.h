/* Finds the parts of job names that change from run to run and mean nothing. */
#pragma once

#include "model/axes.h"

#define ID_MASK "{id}"
#define EXPRESSION_START "${{"

/* Sets each cell's series, in `text`, to its name with ID_MASK for every opaque id. */
void ids_mask(Cell *cells, gsize count, GStringChunk *text);

/* Numbers the series of different names that would share one within a run. */
void ids_separate(Cell *cells, gsize count, GStringChunk *text);
