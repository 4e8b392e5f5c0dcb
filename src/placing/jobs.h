/* Puts the claims of one run into jobs. */
#pragma once

#include "placing/roster.h"
#include "placing/runs.h"

/* A Roster for each attempt, and a `job_rule` for each claim. A job with no claims is to be passed
 * over: it was split into others, or belongs to an earlier attempt. */
GPtrArray *jobs_place(const PlacedRun *run, const ResultSource *results);
