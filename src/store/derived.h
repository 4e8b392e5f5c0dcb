/* The state of the derived tables, for store/ alone. store.c implements it. */
#pragma once

#include "store/store.h"

/* Makes them anew, empty. */
void derived_reset(Store *store);

/* Notes that they no longer follow from the records. */
void derived_mark_stale(Store *store);

/* Has store_commit delete the text that only deleted rows used. */
void derived_want_sweep(Store *store);

/* Has store_commit rewrite the file, which gives space back and leaves no trace of deleted text. */
void derived_want_vacuum(Store *store);
