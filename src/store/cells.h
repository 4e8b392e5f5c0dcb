/* Gives each job its cell: its family, series and axes. For store/ alone. */
#pragma once

#include "model/axes.h"
#include "placing/roster.h"
#include "store/rows.h"

/* The axes of the nightly mails among `roster`'s jobs: for each job a GArray of AxisValue, or NULL
 * if it is no mail. */
GPtrArray *cells_find_stated_axes(Store *store, const Roster *roster, GStringChunk *text);

/* The id of the job's cell, which is added if it is new. `stated_axes` may be NULL. */
gint64 cells_add(Store *store, const RunRow *run, const PlacedJob *job, const GArray *stated_axes);

/* Drops the cells that no job has any more, and infers the matrix of each workflow whose id is a
 * key of `workflows`. */
void cells_update(Store *store, AxisFinder *finder, GHashTable *workflows);
