/* Series against runs, worst row first, for parts/grid.html. */
#pragma once

#include "site/parts/board.h"

/* After so many runs without it, what a row last did is no longer its present state. */
enum { GRID_SILENCE_LIMIT = 6 };

/* `states` has one for each cell of the board. Rows without any are left out. Grids of one
 * page that are given the same `known_rows`, which may be NULL, share their equal rows. */
Data *grid_new(const Page *page, const Board *board, const guint8 *states, guint row_limit,
               GHashTable *known_rows);

/* The pieces of that, for grids with other rows: its headings, a cell, and a row's `state` and
 * `verdict` from its State in each of the board's runs. */
Data *grid_frame_new(const Page *page, const Board *board, const char *row_title);
Data *grid_cell_new(const Page *page, const BoardCell *cell, State state);
void put_row_verdict(const Page *page, Data *row, const Board *board, const guint8 *states);

/* The last `limit` runs of the board, for parts/strip.html. */
const Data *strip_new(const Page *page, const Board *board, guint limit);
