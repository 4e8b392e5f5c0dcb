/* The one vocabulary in which runs, jobs and tests are drawn. */
#pragma once

#include "model/findings.h"

/* Where one cell stands for several results, the last of these wins. */
typedef enum {
    STATE_ABSENT,
    STATE_UNKNOWN,
    STATE_SKIPPED,
    STATE_EXPECTED_FAILURE,
    STATE_CANCELLED,
    STATE_RUNNING,
    STATE_UNNAMED, /* a test that is missing from a complete list of failures */
    STATE_PASSED,
    STATE_RETRIED,
    STATE_OUTAGE,
    STATE_TIMED_OUT,
    STATE_FAILED,
    STATE_COUNT,
} State;

/* The class that gives it a colour and a sign, and its words. */
const char *state_key(State state);
const char *state_word(State state);

static inline gboolean state_is_failure(State state)
{
    return state >= STATE_OUTAGE;
}

State state_of_status(Status status);
State state_of_job(const Job *job);

/* Over its attempts so far. */
State state_of_run(const Run *run);

/* Why the job is grey, or red although no test failed. NULL where its state explains itself. */
const char *job_reason_to_show(const Job *job);

/* Pages take a branch, or NULL for all default branches. Whether `own` is among those. */
static inline gboolean branch_is_meant(const Branch *own, const Branch *branch)
{
    return branch ? own == branch : own->is_default;
}

/* A new array of the WorkflowState of those. A named branch has only the workflows that ran there.
 */
GPtrArray *workflow_states(const Findings *findings, const Branch *branch);
