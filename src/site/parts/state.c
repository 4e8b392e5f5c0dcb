#include "site/parts/state.h"

#include "findings/findings.h"
#include "findings/outcome.h"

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
    State state = state_of_status(job->facts.status);
    return job_verdict(job) == VERDICT_FAIL && !state_is_failure(state) ? STATE_FAILED : state;
}

State state_of_run(const Run *run)
{
    State state = state_of_status(run_outcome(run));
    gboolean retried = state == STATE_PASSED && run != run->first_attempt &&
                       state_is_failure(state_of_run(run->first_attempt));
    return retried ? STATE_RETRIED : state;
}

gboolean workflow_is_current(const WorkflowState *state)
{
    return state->run && state->run->in_window;
}

Standing standing_of(const Findings *findings)
{
    const History *history = findings->history;
    Standing standing = {0};
    for (guint i = 0; i < history->workflows->len; i++) {
        const Workflow *workflow = history->workflows->pdata[i];
        const WorkflowState *state = findings_state(findings, workflow);
        if (!workflow_is_current(state) || state->status == STATUS_SKIPPED)
            continue;
        const char *branch = workflow->project->default_branch;
        gboolean first = standing.red + standing.green + standing.undecided == 0;
        standing.branch = first || g_strcmp0(branch, standing.branch) == 0 ? branch : NULL;
        ++*(status_is_failure(state->status)  ? &standing.red
            : state->status == STATUS_SUCCESS ? &standing.green
                                              : &standing.undecided);
        standing.jobs += state->cells->len;
        standing.red_jobs += state->red_count;
    }
    for (guint i = 0; i < findings->incidents->len; i++)
        standing.open_incidents += ((const Incident *)findings->incidents->pdata[i])->span.is_open;
    standing.state = standing.red                            ? STATE_FAILED
                     : standing.green && !standing.undecided ? STATE_PASSED
                                                             : STATE_UNKNOWN;
    standing.newest = history->runs->len ? history->runs->pdata[history->runs->len - 1] : NULL;
    return standing;
}
