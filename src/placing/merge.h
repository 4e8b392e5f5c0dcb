/* Makes one account of a job or a run out of all claims about it. */
#pragma once

#include "placing/job_outcome.h"
#include "placing/runs.h"

/* Fills `uses`, which has room for each of the job's claims, with the details to take from it. */
void merge_choose_details(const PlacedJob *job, Holds *uses);

/* Whether several of the job's logs could give its excerpt, and some of them show no outcome. */
gboolean merge_has_rival_logs(const PlacedJob *job, const Holds *uses);

/* Some jobs have a log for each test. If a log is named like one of `failed`, a set of the names of
 * tests and suites, then the logs that show no outcome and have other names give no excerpt. */
void merge_prefer_logs_of(const PlacedJob *job, GHashTable *failed, Holds *uses);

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
