/* Gives each job its cell: its family, series and axes. For store/ alone. */
#pragma once

#include "placing/roster.h"
#include "store/rows.h"

typedef struct Cells Cells;

/* Fails on an `axes` setting that makes no sense. */
Cells *cells_open(Store *store, const Settings *settings, GError **error);
void cells_free(Cells *cells);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Cells, cells_free)

/* Fills `ids` with the cell of each of the roster's jobs, and adds the cells that are new. */
void cells_find(Cells *cells, const RunRow *run, const Roster *roster, gint64 *ids);

/* Notes that a workflow has lost a run. */
void cells_touch(Cells *cells, gint64 workflow_id);

/* In each workflow that gained or lost a run, drops the cells that no job has any more and infers
 * the matrix again. */
void cells_update(Cells *cells);
