/* Turns the names of sibling jobs into a family and its axes. */
#pragma once

#include "model/matrix/cell.h"

typedef struct {
    Cell *cell;     /* with its series, and an empty array of axes */
    GArray *tokens; /* Token */
} Member;

/* Names of one shape are siblings: they have the same words, and values at the same places. */
char *family_shape(const GArray *tokens);

/* Sets the family and the axes of all `members`, which have one shape. */
void family_describe(const Member *members, guint count, GStringChunk *text);
