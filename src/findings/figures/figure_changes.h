/* Joins what the detector found in each cell of a figure, and judges where the figure stands. */
#pragma once

#include "model/figures.h"

/* Fills the figure's `changes`, `shown`, `before`, `after` and `cause` from its tracks. */
void figure_find_changes(Figure *figure);

void figure_change_free(gpointer change);
