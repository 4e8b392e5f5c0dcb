/* Drops runs, and remembers them so that they do not come back. */
#pragma once

#include "placing/runs.h"
#include "store/store.h"

/* Takes effect at the next store_assemble. A run goes with all its attempts. */
void store_prune_run(Store *store, gint64 run_id);

/* From now on, runs that started before `moment` are dropped as they arrive. */
void store_prune_before(Store *store, double moment);

/* For assemble.c. */
void prune_mark(Store *store, gint64 lineage);
gboolean prune_has_dropped(Store *store, const PlacedRun *run);
/* Returns the first that it dropped, or NULL if the run had none left. */
const Claim *prune_drop_claims(Store *store, const PlacedRun *run);
