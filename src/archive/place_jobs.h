/* Puts the claims of one run into jobs. docs/inputs.md gives the rules. */
#pragma once

#include "archive/overlap.h"
#include "archive/place_runs.h"

/* A Roster for each attempt. A job with no claims is to be passed over: it was split into others,
 * or belongs to an earlier attempt. */
GPtrArray *place_jobs(const PlacedRun *run, const TestSource *tests);
