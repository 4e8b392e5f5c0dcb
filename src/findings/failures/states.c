/* How each workflow stands on the default branch. */
#include "base/dates.h"
#include "findings/failures/index.h"
#include "findings/failures/timeline.h"
#include "findings/outcome.h"

/* A cell has left the matrix when this many finished runs in a row, and three times its longest
 * earlier absence, went without it. A cell that only some runs have thus stays. */
enum { ABSENT_RUNS = 2, ABSENCE_FACTOR = 3 };

/* Jobs that are archived one by one look like runs without each other. So a red cell leaves that
 * soon only if a job of its last run went on without it, and otherwise after this long. */
enum { LONG_ABSENT_RUNS = 10, LONG_ABSENT_DAYS = 3 };

static gboolean has_verdict(const Run *run)
{
    const Run *last = run_last_attempt(run);
    if (last->facts.status == STATUS_SUCCESS || status_is_failure(last->facts.status))
        return TRUE;
    g_autoptr(GPtrArray) jobs = run_latest_jobs(last);
    guint ended = 0;
    for (guint i = 0; i < jobs->len; i++) {
        if (job_verdict(jobs->pdata[i]) == VERDICT_FAIL)
            return TRUE;
        ended += job_has_outcome(jobs->pdata[i]);
    }
    return ended && last->facts.status == STATUS_UNKNOWN;
}

static const Run *find_latest_run(const Workflow *workflow)
{
    const Run *latest = NULL;
    for (guint i = workflow->runs->len; i-- > 0;) {
        const Run *run = workflow->runs->pdata[i];
        if (!run->on_default_branch || run->next_attempt)
            continue;
        if (has_verdict(run))
            return run;
        latest = latest ? latest : run;
    }
    return latest;
}

/* Sets, for each attempt, how many runs up to it got far enough to show which cells there are. A
 * run whose build failed never starts the jobs that wait for it. Returns their total. */
static guint number_runs(const Workflow *workflow, guint *numbers)
{
    guint count = 0;
    for (guint i = 0; i < workflow->runs->len; i++) {
        const Run *run = workflow->runs->pdata[i];
        gboolean counts = FALSE;
        for (guint j = 0; j < run->jobs->len; j++) {
            const Job *job = run->jobs->pdata[j];
            counts |= job->has_tests || run->facts.status == STATUS_SUCCESS ||
                      (job_verdict(job) == VERDICT_PASS && run->facts.status != STATUS_CANCELLED &&
                       run->facts.status != STATUS_RUNNING);
        }
        count += counts && run->on_default_branch && run == run->first_attempt;
        numbers[run->index] = count;
    }
    return count;
}

static gboolean has_left(const GPtrArray *jobs, const guint *numbers, guint run_count)
{
    guint previous = 0, longest = 0;
    for (guint i = 0; i < jobs->len; i++) {
        guint number = numbers[((const Job *)jobs->pdata[i])->run->index];
        if (i && number > previous)
            longest = MAX(longest, number - previous - 1);
        previous = number;
    }
    return run_count - previous >= MAX(ABSENT_RUNS, ABSENCE_FACTOR * longest);
}

static gboolean may_be_forgotten(const Findings *findings, const Run *last, const guint *numbers,
                                 guint run_count)
{
    for (guint i = 0; i < last->first_attempt->jobs->len; i++) {
        const Job *sibling = last->first_attempt->jobs->pdata[i];
        const GPtrArray *jobs = timeline_jobs(findings, sibling->series);
        if (jobs->len &&
            numbers[((const Job *)jobs->pdata[jobs->len - 1])->run->index] > numbers[last->index])
            return TRUE;
    }
    double days = (last->workflow->project->now - last->facts.started_at) / SECONDS_PER_DAY;
    return run_count - numbers[last->index] >= LONG_ABSENT_RUNS &&
           (isnan(days) || days >= LONG_ABSENT_DAYS);
}

static CellState find_cell(const Series *series, const GPtrArray *jobs)
{
    CellState cell = {.series = series};
    const Run *counted = NULL;
    gboolean is_red = TRUE;
    for (guint i = jobs->len; i-- > 0 && !cell.last_green;) {
        const Job *job = jobs->pdata[i];
        Verdict verdict = job_verdict(job);
        if (!job_has_outcome(job))
            continue;
        cell.job = cell.job ? cell.job : job;
        is_red = is_red && verdict == VERDICT_FAIL;
        if (verdict == VERDICT_PASS) {
            cell.last_green = job;
        } else if (is_red) {
            cell.red_since = job;
            cell.red_runs += job->run->first_attempt != counted;
            counted = job->run->first_attempt;
        }
    }
    cell.job = cell.job ? cell.job : jobs->pdata[jobs->len - 1];
    return cell;
}

static WorkflowState find_state(const Findings *findings, const Workflow *workflow, guint *numbers)
{
    WorkflowState state = {.run = find_latest_run(workflow),
                           .cells = g_array_new(FALSE, FALSE, sizeof(CellState))};
    guint run_count = number_runs(workflow, numbers);
    for (guint i = 0; i < workflow->series->len; i++) {
        const Series *series = workflow->series->pdata[i];
        const GPtrArray *jobs = timeline_jobs(findings, series);
        if (!jobs->len)
            continue;
        CellState cell = find_cell(series, jobs);
        const Run *last = ((const Job *)jobs->pdata[jobs->len - 1])->run;
        if (has_left(jobs, numbers, run_count) &&
            (!cell.red_since || may_be_forgotten(findings, last, numbers, run_count)))
            continue;
        state.red_count += cell.red_since != NULL;
        g_array_append_val(state.cells, cell);
    }
    if (state.red_count)
        state.status = STATUS_FAILURE;
    else if (state.run)
        state.status = run_outcome(state.run);
    return state;
}

void states_find(Findings *findings)
{
    const History *history = findings->history;
    g_autofree guint *numbers = g_new(guint, history->runs->len);
    for (guint i = 0; i < history->workflows->len; i++) {
        WorkflowState state = find_state(findings, history->workflows->pdata[i], numbers);
        g_array_append_val(findings->states, state);
    }
}
