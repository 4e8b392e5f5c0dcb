/* The `axes` setting: patterns that take the place of inference. */
#pragma once

#include "model/matrix/cell.h"

/* `setting` holds a family, its pattern, and so on; it may be NULL. */
GPtrArray *patterns_compile(char *const *setting, GError **error);

/* Fills in `cell`, whose axes must be an empty array, from the first pattern that its name matches.
 * New text is interned in `text`. Returns FALSE if none does. */
gboolean patterns_apply(const GPtrArray *patterns, Cell *cell, GStringChunk *text);
