/* Makes one account of a job or a run out of all claims about it. */
#pragma once

#include "placing/job_outcome.h"
#include "placing/runs.h"

/* Fills `uses`, which has room for each of the job's claims, with the details to take from it. */
void merge_choose_details(const PlacedJob *job, Holds *uses);

/* `tests` is NULL if the job has no results. The outcome's sentences lie in `text`. */
JobFacts merge_job(const PlacedJob *job, const SetRow *tests, JobOutcome *outcome,
                   GStringChunk *text);

/* What tells a run's place among the others, besides its time. */
typedef struct {
    const char *sequence; /* as in RunLabel */
    gint64 arrival;       /* the command that brought it */
    double modified;      /* when its files were written */
    gboolean is_reused;   /* it lay where the newest run lies */
    gboolean dated_by_contents;
} RunClues;

typedef struct {
    RunFacts facts;  /* its status is the service's word */
    const char *gap; /* says which file or list of jobs is incomplete, if one is */
    RunClues clues;
} MergedRun;

/* `jobs` holds the JobFacts of the attempt's own jobs. */
MergedRun merge_run(const PlacedRun *run, const Attempt *attempt, const GArray *jobs,
                    GStringChunk *text);
