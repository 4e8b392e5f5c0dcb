#include "findings/failures/flaky.h"

#include "base/hash.h"
#include "findings/failures/groups.h"
#include "findings/scope.h"

/* Without proof, it takes this many failures, spread over more than one run. */
enum { SUSPECT_FAILURES = 3 };

/* A flake has a trend if a steady one would show it less often than this. */
static const double TREND_CHANCE = 0.02;

static gboolean counts(const Execution *execution)
{
    return !execution->broken && execution->job->run->in_window;
}

/* Other branches count only for a subject that flaked there. */
static void count_elsewhere(ScopeCell *cell, const BranchEvidence *evidence, const Subject *subject,
                            const Series *series)
{
    for (guint i = 0; i < series->jobs->len; i++) {
        const Job *job = series->jobs->pdata[i];
        if (!job->run->branch && job->run->base == evidence->branch && job->run->in_window)
            cell->trials +=
                failure_list_verdict(evidence->failures, job, subject->test) != VERDICT_SKIP;
    }
    for (guint i = 0; i < subject->elsewhere->len; i++)
        cell->hits += ((const Failure *)subject->elsewhere->pdata[i])->job->series == series;
    cell->trials = MAX(cell->trials, cell->hits);
}

static void add_cells(Flake *flake, GArray *cells, const BranchEvidence *evidence,
                      const Subject *subject, const Trails *trails)
{
    guint start = cells->len;
    for (guint k = 0; k < trails->lanes->lanes->len; k++) {
        const Trail *trail = &trails->trails[k];
        ScopeCell cell = {((const Lane *)trails->lanes->lanes->pdata[k])->cell};
        for (guint i = 0; i < trail->count; i++) {
            const Execution *execution = &trail->executions[i];
            cell.trials += counts(execution);
            if (!counts(execution) || !execution->failure)
                continue;
            cell.hits++;
            flake->rerun_passes += execution->failed && execution->proven;
            g_ptr_array_add(flake->failures, execution->failure);
        }
        g_array_append_val(cells, cell);
    }
    const GPtrArray *all = trails->workflow->series;
    for (guint i = 0; subject->elsewhere->len && i < all->len; i++) {
        const Lane *lane = trails->lanes->of_series[i];
        if (subject_may_be_in(subject, lane))
            count_elsewhere(&g_array_index(cells, ScopeCell, start + lane->number), evidence,
                            subject, all->pdata[i]);
    }
}

/* The chance of `least` hits or more in `count` tries. */
static double binomial_tail(guint least, guint count, double chance)
{
    double below = 0, log_term = count * log(1 - chance);
    for (guint hits = 0; hits < least; hits++) {
        below += exp(log_term);
        log_term += log((count - hits) * chance / ((hits + 1) * (1 - chance)));
    }
    return 1 - below;
}

/* A steady flake would spread its failures evenly over its executions. It is probably fixed if all
 * came well before the end, and worse if too many are in the last third. */
static void find_trend(Flake *flake, const GArray *all)
{
    Moment last =
        run_moment(((const Failure *)flake->failures->pdata[flake->failures->len - 1])->job->run);
    guint executions = 0, quiet = 0, recent = 0, hits = 0, recent_hits = 0;
    for (const Trails *trails = (const Trails *)all->data, *end = trails + all->len; trails < end;
         trails++) {
        for (guint k = 0; k < trails->lanes->lanes->len; k++) {
            const Trail *trail = &trails->trails[k];
            if (!trail->count || !scope_holds(&flake->scope, trail->lane->cell))
                continue;
            guint quiet_runs = 0;
            for (guint i = 0; i < trail->count; i++) {
                const Execution *execution = &trail->executions[i];
                gboolean is_recent = 3 * i >= 2 * trail->count;
                if (!counts(execution))
                    continue;
                executions++;
                quiet_runs += execution->moment > last;
                recent += is_recent;
                hits += execution->failure != NULL;
                recent_hits += is_recent && execution->failure;
            }
            quiet += quiet_runs;
            flake->quiet_runs = MAX(flake->quiet_runs, quiet_runs);
        }
    }
    if (hits > 1 && pow(1 - (double)quiet / executions, hits) < TREND_CHANCE)
        flake->trend = FLAKE_PROBABLY_FIXED;
    else if (recent && recent < executions &&
             binomial_tail(recent_hits, hits, (double)recent / executions) < TREND_CHANCE)
        flake->trend = FLAKE_WORSE;
}

Flake *flake_new(const BranchEvidence *evidence, const Subject *subject, const GArray *all)
{
    guint64 hash = subject_hash(evidence->failures->history, subject->test, subject->series);
    Flake *flake = g_new(Flake, 1);
    *flake = (Flake){
        .id = hash_to_id(evidence->branch->is_default ? hash
                                                      : hash_number(hash, evidence->branch->id)),
        .branch = evidence->branch,
        .test = subject->test,
        .workflow = subject->test == NO_TEST ? subject->series->workflow : NULL,
        .family = subject->test == NO_TEST ? subject->series->family : NULL,
        .failures = g_ptr_array_copy(subject->elsewhere, NULL, NULL),
    };
    for (guint i = 0; i < subject->elsewhere->len; i++)
        flake->rerun_passes += !((const Failure *)subject->elsewhere->pdata[i])->is_retry;
    g_autoptr(GArray) cells = g_array_new(FALSE, FALSE, sizeof(ScopeCell));
    for (guint i = 0; i < all->len; i++)
        add_cells(flake, cells, evidence, subject, &g_array_index(all, Trails, i));
    failures_sort(flake->failures);
    flake->failure_count = flake->failures->len;
    flake->runs_spoiled = failures_run_count(flake->failures);
    for (guint i = 0; i < flake->failures->len; i++)
        flake->retry_passes += ((const Failure *)flake->failures->pdata[i])->is_retry != FALSE;
    flake->proven = flake->retry_passes || flake->rerun_passes;
    if (!flake->proven && (flake->failure_count < SUSPECT_FAILURES || flake->runs_spoiled < 2)) {
        flake_free(flake);
        return NULL;
    }
    for (guint i = 0; i < flake->failures->len; i++) {
        Failure *first = flake->failures->pdata[i];
        for (Failure *failure = first; failure->job == first->job && failure->test == first->test;
             failure++)
            failure->flake = flake;
    }
    flake->scope = scope_find((const ScopeCell *)cells->data, cells->len, SCOPE_RANDOM);
    flake->executions = flake->scope.trials + flake->scope.trials_outside;
    flake->group = groups_commonest(flake->failures, &flake->issue);
    find_trend(flake, all);
    return flake;
}

void flake_free(gpointer data)
{
    g_ptr_array_unref(((Flake *)data)->failures);
    g_free(data);
}
