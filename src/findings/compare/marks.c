#include "findings/compare/marks.h"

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

gboolean marks_flake_explains(const Flake *flake, guint failing, guint cells)
{
    double rate = (double)flake->scope.hits / MAX(flake->scope.trials, 1), chance = 1;
    for (guint i = 0; i < failing; i++)
        chance *= rate * (MAX(cells, failing) - i) / (i + 1);
    return failing == 1 || chance >= FLAKE_CHANCE_LIMIT;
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

/* Two jobs that both failed without saying why may have failed for different reasons. */
static gboolean is_same_failure(const Failure *failure, const Failure *before)
{
    if (!before || before->outage || before->is_mirror)
        return FALSE;
    return failure->group == before->group &&
           (failure->test != NO_TEST || failure->group->has_cause || before->breakage);
}

Blame marks_blame(const Findings *findings, const Failure *failure, const Failure *before,
                  gboolean passed_before)
{
    if (failure->outage)
        return (Blame){MARK_OUTAGE};
    gboolean is_same =
        is_same_failure(failure, before) || (failure->failed_before && !before && !passed_before);
    if (failure->breakage) {
        /* Against an old run, a breakage that began since then is new. */
        gboolean began_here = failure->breakage->span.first_bad == failure->job->run->first_attempt;
        gboolean is_new = !is_same && (began_here || passed_before || before);
        return (Blame){is_new ? MARK_NEW : MARK_BROKEN, .breakage = failure->breakage};
    }
    if (is_same && before && before->breakage)
        return (Blame){MARK_BROKEN, .breakage = before->breakage};
    const Flake *flake = find_flake(findings, failure);
    if (flake)
        return (Blame){MARK_FLAKY, .flake = flake};
    if (is_same)
        return (Blame){MARK_BROKEN};
    const Breakage *breakage =
        passed_before || failure->test == NO_TEST ? NULL : find_open_breakage(findings, failure);
    return (Blame){breakage ? MARK_BROKEN : MARK_NEW, .breakage = breakage};
}
