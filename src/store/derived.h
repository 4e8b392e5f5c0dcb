/* The state of the derived tables, for store/ alone. */
#pragma once

#include "store/connection.h"

/* Notes that they no longer follow from the records. */
static inline void derived_mark_stale(Store *store)
{
    sql_set_meta(store, "derivation", 0);
}

/* Notes that something other than new files has changed, so that all runs must be placed again. */
static inline void derived_want_all_placed(Store *store)
{
    sql_set_meta(store, "placed_with", 0);
}

/* Has store_commit delete the text that only deleted rows used. */
static inline void derived_want_sweep(Store *store)
{
    store->wants_sweep = TRUE;
}

/* Has store_commit rewrite the file, which gives space back and leaves no trace of deleted text. */
static inline void derived_want_vacuum(Store *store)
{
    store->wants_vacuum = TRUE;
}
