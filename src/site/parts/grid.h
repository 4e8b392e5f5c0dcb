/* Series against runs, worst row first, for parts/grid.html. */
#pragma once

#include "site/parts/board.h"

/* `states` has one for each cell of the board. Rows without any are left out. */
Data *grid_new(const Page *page, const Board *board, const guint8 *states, guint row_limit);

/* The last `limit` runs of the board, for parts/strip.html. */
const Data *strip_new(const Page *page, const Board *board, guint limit);
