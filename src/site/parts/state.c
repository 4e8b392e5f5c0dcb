#include "site/parts/state.h"

static const struct {
    const char *key, *word;
} names[STATE_COUNT] = {
    [STATE_ABSENT] = {"absent", "Not run"},
    [STATE_UNKNOWN] = {"unknown", "Unknown"},
    [STATE_SKIPPED] = {"skipped", "Skipped"},
    [STATE_EXPECTED_FAILURE] = {"skipped", "Expected failure"},
    [STATE_CANCELLED] = {"cancelled", "Cancelled"},
    [STATE_RUNNING] = {"running", "Running"},
    [STATE_UNNAMED] = {"unnamed", "Not among the failures"},
    [STATE_PASSED] = {"passed", "Passed"},
    [STATE_RETRIED] = {"flaky", "Passed on retry"},
    [STATE_OUTAGE] = {"outage", "Outage"},
    [STATE_TIMED_OUT] = {"failed", "Timed out"},
    [STATE_FAILED] = {"failed", "Failed"},
};

const char *state_key(State state)
{
    return names[state].key;
}

const char *state_word(State state)
{
    return names[state].word;
}

State state_of_status(Status status)
{
    static const State states[] = {
        [STATUS_UNKNOWN] = STATE_UNKNOWN,     [STATUS_SUCCESS] = STATE_PASSED,
        [STATUS_FAILURE] = STATE_FAILED,      [STATUS_CANCELLED] = STATE_CANCELLED,
        [STATUS_TIMED_OUT] = STATE_TIMED_OUT, [STATUS_SKIPPED] = STATE_SKIPPED,
        [STATUS_RUNNING] = STATE_RUNNING,
    };
    return states[status];
}

State state_of_job(const Job *job)
{
    return state_of_status(job->facts.status);
}

State state_of_run(const Run *run)
{
    State state = state_of_status(run->facts.status);
    gboolean retried = state == STATE_PASSED && run != run->first_attempt &&
                       state_is_failure(state_of_run(run->first_attempt));
    return retried ? STATE_RETRIED : state;
}

const char *job_reason_to_show(const Job *job)
{
    if (job->facts.status == STATUS_UNKNOWN)
        return job->status_reason;
    if (!status_is_failure(job->facts.status))
        return NULL;
    /* That the service calls it failed is no news beside a red sign. */
    return job->trouble || job->vouched || job->tests.failed ? job->trouble : job->status_reason;
}

GPtrArray *workflow_states(const Findings *findings, const Branch *branch)
{
    GPtrArray *states = g_ptr_array_new();
    for (guint i = 0; i < findings->branches->all->len; i++) {
        const Branch *own = findings->branches->all->pdata[i];
        for (guint k = 0; branch_is_meant(own, branch) && k < own->workflows->len; k++) {
            WorkflowState *state = &g_array_index(own->workflows, WorkflowState, k);
            if (own->is_default || state->run)
                g_ptr_array_add(states, state);
        }
    }
    return states;
}
