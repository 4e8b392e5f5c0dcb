/* Loads all that placing works on, for assemble.c. */
#pragma once

#include "placing/claim.h"
#include "store/store.h"

typedef struct {
    Store *store;
    GArray *claims; /* Claim */
    ResultSource results;

    GArray *sources, *sets;
    GHashTable *lists;
} Claims;

/* Their text goes to `text`. If the history is damaged there are none, and store_check says so. */
Claims *claims_load(Store *store, GStringChunk *text);
void claims_free(Claims *loaded);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Claims, claims_free)
