/* Slices of a matrix: all of it, a family, or the cells that share up to three axis values.
 * */
#pragma once

#include "model/history.h"

typedef struct Slices Slices;

Slices *slices_new(const History *history);
void slices_free(Slices *slices);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Slices, slices_free)

/* Starts a new round, in which cells of one workflow are told to have passed or failed. */
void slices_reset(Slices *slices);
void slices_tell(Slices *slices, const Series *series, Verdict verdict);

/* The widest slice around `series` in which several cells failed and none passed; 0 for none. */
guint slices_find_whole(Slices *slices, const Series *series);

gboolean slices_contain(Slices *slices, guint slice, const Series *series);
