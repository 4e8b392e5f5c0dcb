/* Loads all that placing works on, for assemble.c. */
#pragma once

#include "placing/placing.h"
#include "store/store.h"

typedef struct {
    PlacingInput input;
    gboolean is_whole; /* otherwise the view `recent_run` has the stored runs that it covers */

    Store *store;
    GStringChunk *text;
    ResultSource results;
    Precedents precedents;
    GArray *sources, *sets;
    GHashTable *lists;
} Claims;

/* If the history is damaged there are none, and store_check says so. */
Claims *claims_load_all(Store *store);

/* Only those in the folders of runs that have gained a file since the last placing. NULL unless
 * that had the same settings, and all its runs stood alone (placing/standalone.h). */
Claims *claims_load_recent(Store *store, const Settings *settings);

/* Keeps what claims_load_recent needs to go on from this placing. */
void claims_note_placing(const Claims *loaded, const Placing *placing, const Settings *settings);

void claims_free(Claims *loaded);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Claims, claims_free)
