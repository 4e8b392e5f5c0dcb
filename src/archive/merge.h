/* Makes one account of a job or a run out of all claims about it. */
#pragma once

#include "archive/place_runs.h"
#include "archive/roster.h"

/* What a job's results come to. */
typedef struct {
    gboolean known;
    gboolean incomplete;
    TestCounts counts;
} TestSummary;

/* Fills `uses`, which has room for each of the job's claims, with the details to take from it. */
void merge_choose_details(const PlacedJob *job, Holds *uses);

JobFacts merge_job(const PlacedJob *job, TestSummary tests);

/* `jobs` holds the JobFacts of the attempt's own jobs. */
RunFacts merge_run(const PlacedRun *run, const Attempt *attempt, const GArray *jobs);
