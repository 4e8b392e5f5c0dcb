/* Moves whole records between the model and the tables, for store/ alone. */
#pragma once

#include "store/rows.h"
#include "store/test_names.h"
#include "store/writer.h"

void records_insert(Writer *writer, gint64 source_id, const Document *document);

/* What a source said, as its reader gave it but clean. The names of tests stay in `names`. */
void records_read(Store *store, gint64 source_id, const TestNames *names, Document *document);

/* Appends a Claim for each follower of `first`, placed as that is. */
void records_read_followers(Store *store, const Claim *first, GArray *claims, GStringChunk *text);

/* An id that no record has ever had. */
gint64 records_take_id(Store *store);

/* Deletes a record with its followers and all that hangs on them. */
void records_delete(Store *store, gint64 record_id);

/* Likewise for all that a source said. */
void records_delete_source(Store *store, gint64 source_id);
