#include "findings/compare/rulings.h"

#include "findings/findings.h"
#include "findings/scope.h"
#include "outcomes/run.h"

/* A flake does not explain failures that it would bring about less often than this. */
#define FLAKE_CHANCE_LIMIT 0.001

enum { LOOK_BACK = 200 }; /* failures */

const char *mark_name(Mark mark)
{
    return (const char *const[]){"new", "known flake", "already broken", "outage"}[mark];
}

const char *job_cell_key(const Findings *findings, const Job *job)
{
    return timeline_lane_of(findings->timeline, job, LANES_OF_TESTS)->cell->key;
}

Fate fate_of_failure(const Failure *failure)
{
    if (failure->outage || failure->is_mirror)
        return FATE_FAILED;
    if (failure->breakage)
        return FATE_BROKEN_ALIKE;
    /* Two jobs that both failed without saying why may have failed for different reasons. */
    return failure->test != NO_TEST || failure->group->has_cause ? FATE_FAILED_ALIKE : FATE_FAILED;
}

Fate fate_without_failure(const Findings *findings, const Job *job, guint32 test)
{
    if (failure_list_verdict(findings->list, job, test) != VERDICT_PASS)
        return FATE_NOT_RUN;
    return test == NO_TEST && job_verdict(job) == VERDICT_FAIL ? FATE_TESTS_FAILED : FATE_PASSED;
}

/* A flaky test that fails in a way that it never did may be broken. A job by itself can fail for
 * any reason, so it takes a cause that is known. */
static gboolean fails_as_usual(const Flake *flake, const Failure *failure)
{
    if (!failure->group->has_cause && failure->test == NO_TEST)
        return FALSE;
    gboolean has_other_way = failure->test == NO_TEST;
    const GPtrArray *others = flake->failures;
    for (guint i = others->len; i-- > 0 && others->len - i <= LOOK_BACK;) {
        const Failure *other = others->pdata[i];
        /* A try without a message tells nothing of how the test flakes. */
        if (!other->group || other->job->run->first_attempt == failure->job->run->first_attempt)
            continue;
        if (other->group == failure->group)
            return TRUE;
        has_other_way = TRUE;
    }
    return !has_other_way;
}

static gboolean passed_in_later_attempt(const Findings *findings, const Failure *failure)
{
    for (const Run *run = failure->job->run->next_attempt; run; run = run->next_attempt) {
        const Job *later = run_job(run, failure->job->series);
        if (later && failure_list_verdict(findings->list, later, failure->test) == VERDICT_PASS)
            return TRUE;
    }
    return FALSE;
}

static const Flake *find_flake(const Findings *findings, const Failure *failure)
{
    const Series *series = failure->job->series;
    if (failure->flake && passed_in_later_attempt(findings, failure))
        return failure->flake;
    /* A young branch has its flakes from the default one. */
    const Branch *base = failure->job->run->base;
    const Flake *flake = findings_flake(findings, base, failure->test, series);
    if (!flake)
        flake = findings_flake(findings, branches_default(findings->branches, base->project),
                               failure->test, series);
    return flake && scope_holds(&flake->scope, series) && fails_as_usual(flake, failure) ? flake
                                                                                         : NULL;
}

/* A breakage of the test that was open at the time, perhaps in another workflow. */
static const Breakage *find_open_breakage(const Findings *findings, const Failure *failure)
{
    guint count, low = 0;
    const Failure *const *failures = failure_list_of_test(findings->list, failure->test, &count);
    for (guint high = count; low < high;) {
        guint middle = low + (high - low) / 2;
        if (failures[middle] < failure)
            low = middle + 1;
        else
            high = middle;
    }
    const Job *job = failure->job;
    for (guint i = low; i-- > 0 && low - i <= LOOK_BACK;) {
        const Breakage *breakage = failures[i]->breakage;
        if (!breakage || breakage->branch != job->run->base || failures[i]->group != failure->group)
            continue;
        const Period *span = &breakage->span;
        const Run *end = span->fixed ? span->fixed : span->last_bad;
        if (span->first_bad->index < job->run->first_attempt->index &&
            (span->is_open || end->index > job->run->index) &&
            scope_holds(&breakage->scope, job->series))
            return breakage;
    }
    return NULL;
}

static Ruling find_blame(const Findings *findings, const Failure *failure, Fate earlier)
{
    if (failure->outage)
        return (Ruling){.mark = MARK_OUTAGE};
    gboolean ran_before = earlier >= FATE_PASSED;
    gboolean is_same = earlier >= FATE_FAILED_ALIKE || (failure->failed_before && !ran_before);
    if (failure->breakage) {
        /* Against an old run, a breakage that began since then is new. */
        gboolean began_here = failure->breakage->span.first_bad == failure->job->run->first_attempt;
        gboolean is_new =
            !is_same && (began_here || ran_before || earlier == FATE_NOT_RUN_NOR_BROKEN);
        return (Ruling){.mark = is_new ? MARK_NEW : MARK_BROKEN, .breakage = failure->breakage};
    }
    if (earlier == FATE_BROKEN_ALIKE)
        return (Ruling){.mark = MARK_BROKEN};
    const Flake *flake = find_flake(findings, failure);
    if (flake)
        return (Ruling){.mark = MARK_FLAKY, .flake = flake};
    if (is_same)
        return (Ruling){.mark = MARK_BROKEN};
    const Breakage *breakage = earlier == FATE_PASSED || failure->test == NO_TEST
                                   ? NULL
                                   : find_open_breakage(findings, failure);
    return (Ruling){.mark = breakage ? MARK_BROKEN : MARK_NEW, .breakage = breakage};
}

Ruling rule_on_later_failure(const Findings *findings, const Failure *failure, Fate earlier)
{
    Ruling ruling = find_blame(findings, failure, earlier);
    gboolean is_old =
        ruling.mark == MARK_BROKEN || (earlier >= FATE_FAILED && ruling.mark != MARK_NEW);
    ruling.list = failure->is_mirror ? LIST_NONE : is_old ? LIST_UNRESOLVED : LIST_NEW;
    return ruling;
}

Ruling rule_on_earlier_failure(const Failure *failure, Fate later)
{
    /* In every other fate something still fails, which the later run's failures tell. */
    ListKind list = later == FATE_PASSED    ? LIST_RESOLVED
                    : later == FATE_NOT_RUN ? LIST_NOT_RERUN
                                            : LIST_NONE;
    Mark mark = failure->outage ? MARK_OUTAGE : failure->flake ? MARK_FLAKY : MARK_BROKEN;
    return (Ruling){failure->is_mirror ? LIST_NONE : list, mark, failure->flake, failure->breakage};
}

FlakeWeight flake_weight(const Findings *findings, const Failure *failure)
{
    if (failure->outage || failure->flake)
        return (FlakeWeight){0};
    const Job *job = failure->job;
    guint repeats = 0;
    for (const Run *run = job->run->first_attempt; run != job->run; run = run->next_attempt) {
        const Job *earlier = run_job(run, job->series);
        repeats +=
            earlier && failure_list_verdict(findings->list, earlier, failure->test) == VERDICT_FAIL;
    }
    return (FlakeWeight){1 + repeats, repeats};
}

guint flake_allowance(const Flake *flake, const GPtrArray *jobs, guint repeats, guint most)
{
    guint cells = repeats;
    for (guint i = 0; i < jobs->len; i++)
        cells += scope_holds(&flake->scope, ((const Job *)jobs->pdata[i])->series);
    double rate = (double)flake->scope.hits / MAX(flake->scope.trials, 1), chance = 1;
    for (guint failing = 1; failing <= most; failing++) {
        chance *= failing <= cells ? rate * (cells - failing + 1) / failing : rate;
        if (failing > 1 && chance < FLAKE_CHANCE_LIMIT)
            return failing - 1;
    }
    return most;
}

gboolean results_have_unexpected_pass(const JobResults *results, guint32 test)
{
    const Outcome *outcome = results_find_outcome(results, test);
    return outcome && (outcome->status == RESULT_XPASS || outcome->status == RESULT_XPASS_FAILED);
}
