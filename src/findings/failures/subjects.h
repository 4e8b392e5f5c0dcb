/* A subject is a test, or a family of jobs by themselves, that failed on a branch within the
 * window. Here its executions are read from the timeline, as evidence for the model. */
#pragma once

#include <stdbool.h>

#include "findings/failures/reruns.h"

typedef struct {
    guint32 test;         /* under its latest name; or NO_TEST */
    const Series *series; /* any in which it failed */
    GPtrArray *workflows; /* Workflow: those in which it did */
    GPtrArray *elsewhere; /* Failure: proven flakes in runs that are compared with the branch */
} Subject;

/* One job in which a subject passed or failed. */
typedef struct {
    const Job *job;
    Failure *failure; /* NULL for a pass; the failed try, if it passed at a retry */
    Moment moment;
    bool failed;
    bool proven; /* it passed at a retry, or in another job on the same commit */
    bool broken; /* it is part of a breakage */
} Execution;

/* A subject's executions in one lane, oldest first. */
typedef struct {
    const Lane *lane;
    Execution *executions;
    guint count;
    guint failures;      /* that are not known to be broken */
    guint lone_failures; /* those of them that are between two passes */
    gboolean is_late;    /* the lane had runs without it at first */
} Trail;

static inline gboolean trail_fails_alone(const Trail *trail, guint index)
{
    const Execution *own = &trail->executions[index];
    return own->failed && index > 0 && index + 1 < trail->count && !own[-1].failed &&
           !own[1].failed;
}

/* A subject's trails in one workflow. */
typedef struct {
    const Workflow *workflow;
    const LaneSet *lanes;
    Trail *trails; /* by Lane.number; empty where it did not run */
} Trails;

/* How far a job's results have been read. */
typedef struct {
    guint position, outcome;
} Bookmark;

/* All that is needed to read the subjects of a branch. */
typedef struct {
    const FailureList *failures;
    const Branch *branch;
    const Renames *renames;
    Reruns *reruns;
    Bookmark *bookmarks; /* by Job.index; zero at first */
} BranchEvidence;

/* Returns Subject, in the order of their tests. */
GPtrArray *subjects_find(const BranchEvidence *evidence);

/* FALSE for a family of jobs and the lane of another. */
gboolean subject_may_be_in(const Subject *subject, const Lane *lane);

/* Returns Trails for each workflow that ran the subject. They cover the window, and go back before
 * it to the last pass. */
GArray *subject_read(const BranchEvidence *evidence, const Subject *subject);
