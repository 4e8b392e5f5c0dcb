/* How branches stand. */
#pragma once

#include "model/branches.h"
#include "model/settings.h"

/* Finds the branches that have a history, and decides the outcome of every run and then of each
 * branch. The runs borrow from the result. */
Branches *branches_decide(History *history, const Settings *settings);
void branches_free(Branches *branches);

/* NULL if the series has left the matrix, or never ran on the branch. */
const CellState *branch_cell(const Branch *branch, const Series *series);
