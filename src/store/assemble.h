/* Derives runs and jobs from the records. */
#pragma once

#include "model/settings.h"
#include "store/store.h"

/* Places every record anew, which is quick, and rewrites only the runs whose records changed.
 * Records that turn out to belong to a pruned run are deleted. */
gboolean store_assemble(Store *store, const Settings *settings, GError **error);
