/* The look-up tables behind Findings, and the stages that fill it. */
#pragma once

#include "base/order.h"
#include "findings/findings.h"

struct FindingsIndex {
    guint *job_starts;        /* by Job.index, and one more: where its failures start */
    guint *test_starts;       /* likewise, into by_test */
    const Failure **by_test;  /* ordered by test, then by job */
    const Outage **outages;   /* by Job.index */
    GHashTable *flaky_tests;  /* Flake, found by its project and test */
    const Flake **flaky_jobs; /* by Series.index */
    struct Timeline *timeline;
    GStringChunk *text;
};

static inline Failure *index_failures(const Findings *findings, const Job *job, guint *count)
{
    const guint *start = &findings->index->job_starts[job->index];
    *count = start[1] - start[0];
    return *count ? &g_array_index(findings->failures, Failure, start[0]) : NULL;
}

/* The failure's group, or NULL if its message names no cause. */
static inline const FailureGroup *failure_cause(const Failure *failure)
{
    return failure->group->has_cause ? failure->group : NULL;
}

/* In the order in which they run: each needs those before it. */
void groups_find(Findings *findings);
void issues_match(Findings *findings);
void outages_find(Findings *findings);
void mirrors_find(Findings *findings);
void subjects_judge(Findings *findings); /* breakages and flakes */
void incidents_find(Findings *findings);

/* The group and the known issue that most of `failures` share; each may be NULL. */
const FailureGroup *groups_commonest(const GPtrArray *failures, const KnownIssue **issue);

/* The first note that names the test whatever its message, or NULL. */
const KnownIssue *issues_of_test(const Findings *findings, guint32 test);

/* Reads a note's header. The issue borrows from the note and from `text`. */
KnownIssue *issue_new(const Note *note, GStringChunk *text);
void issue_free(gpointer data);
