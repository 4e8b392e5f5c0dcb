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

/* The default branches as a whole. Workflows that have not run within the window are left out. */
typedef struct {
    State state;
    guint red, green, undecided; /* workflows */
    guint jobs, red_jobs;
    guint open_incidents;
    const char *branch; /* NULL if unknown, or not the same in all projects */
    const Run *newest;  /* on any branch */
} Standing;

Standing standing_of(const Findings *findings);

/* Whether the workflow is part of the standing. */
gboolean workflow_is_current(const WorkflowState *state);
