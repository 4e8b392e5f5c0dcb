/* Gives stored tests the names under which they are judged: those of the `[aliases]` setting, and
 * one name for all that a test takes on from run to run. For store/ alone. */
#pragma once

#include "model/settings.h"
#include "placing/claim.h"
#include "store/store.h"

/* Call it once the jobs are written. */
void test_aliases_update(Store *store, const Settings *settings, const ResultSource *results);
