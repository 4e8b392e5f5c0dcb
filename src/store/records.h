/* Moves whole records between the model and the tables, for store/ alone. */
#pragma once

#include "store/rows.h"
#include "store/test_names.h"
#include "store/writer.h"

void records_insert(Writer *writer, gint64 source_id, const Document *document);

/* What a source said, as its reader gave it but clean. The names of tests stay in `names`. */
void records_read(Store *store, gint64 source_id, const TestNames *names, Document *document);

/* SetRow. */
GArray *records_read_sets(Store *store, const Claim *claim, GStringChunk *text);

/* Deletes a record with all that hangs on it. */
void records_delete(Store *store, gint64 record_id);

/* Likewise for all that a source said. */
void records_delete_source(Store *store, gint64 source_id);
