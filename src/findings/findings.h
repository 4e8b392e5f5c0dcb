/* Computes the findings, and looks things up in them. Any thread may look up. */
#pragma once

#include "model/findings.h"
#include "model/settings.h"

typedef enum {
    FINDINGS_ALL,
    FINDINGS_FAILURES, /* without trends */
} FindingsScope;

/* Also decides the outcome of each run. */
Findings *findings_compute(History *history, const Settings *settings, FindingsScope scope);
void findings_free(Findings *findings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Findings, findings_free)

/* A job's failures, which are adjacent and ordered by test. */
const Failure *findings_of_job(const Findings *findings, const Job *job, guint *count);

/* The first failure of `test` (or NO_TEST) in `job`, or NULL. */
const Failure *findings_failure(const Findings *findings, const Job *job, guint32 test);

/* A test's failures in all projects, oldest first. They lead to its breakages, groups and notes. */
const Failure *const *findings_of_test(const Findings *findings, guint32 test, guint *count);

/* Each of these is NULL if there is none. */
const Flake *findings_flaky_test(const Findings *findings, const Project *project, guint32 test);
const Flake *findings_flaky_job(const Findings *findings, const Series *series);
const Outage *findings_outage(const Findings *findings, const Job *job);

/* On the default branch. */
const WorkflowState *findings_state(const Findings *findings, const Workflow *workflow);

/* NULL if the series has left the matrix, or never ran on the default branch. */
const CellState *findings_cell(const Findings *findings, const Series *series);

/* The test's message or, where no test failed, the line that best says why the job did. May be
 * NULL. */
const char *failure_message(const Findings *findings, const Failure *failure);

/* The line of that message that says most, at most 200 bytes of it, or NULL. The caller frees it.
 */
char *failure_headline(const Findings *findings, const Failure *failure);
