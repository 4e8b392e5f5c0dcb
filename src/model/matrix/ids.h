/* Finds the parts of job names that change from run to run and mean nothing. */
#pragma once

#include "model/matrix/cell.h"

#define ID_MASK "{id}"
#define EXPRESSION_START "${{"

/* Patterns for what ids look like. The last is letters of both cases, with digits strewn in. */
#define ID_UUID "(?i:[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})"
#define ID_DATE "20\\d\\d-[01]\\d-[0-3]\\d(?:[T _]\\d\\d[-:]\\d\\d(?:[-:]\\d\\d)?Z?)?"
#define ID_RANDOM \
    "(?=[a-z0-9]*[A-Z])(?=[A-Z0-9]*[a-z])(?=(?:[A-Za-z]*\\d+(?=[A-Za-z]|\\b)){3})[A-Za-z0-9]{8,}"

/* Sets each cell's series, in `text`, to its name with ID_MASK for every opaque id. */
void ids_mask(Cell *cells, gsize count, GStringChunk *text);

/* Numbers the series of different names that would share one within a run. */
void ids_separate(Cell *cells, gsize count, GStringChunk *text);
