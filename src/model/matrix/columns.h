/* Lines up the values that sibling jobs have at one place in their names. */
#pragma once

#include "model/matrix/tokens.h"

/* One job's values at that place: adjacent tokens. */
typedef struct {
    Token *tokens;
    guint count;
} Row;

typedef struct {
    Token **tokens;   /* by row; NULL where the row has none */
    AxisKind kind;    /* that of most of its values */
    const char *name; /* from a label that all its values carried, or NULL */
    gboolean varies;
} Column;

/* Returns Column, in the names' order. A label that all values of a column carry, as in
 * "Python 3.12", moves from the tokens to the column. New text is interned in `text`. */
GArray *columns_align(const Row *rows, guint row_count, GStringChunk *text);
