#include "findings/compare.h"

#include "base/hash.h"
#include "base/order.h"
#include "findings/compare/baseline.h"
#include "findings/compare/rulings.h"
#include "findings/compare/waivers.h"
#include "findings/failures/environment.h"
#include "findings/findings.h"
#include "findings/scope.h"
#include "outcomes/run.h"
#include "store/history.h"

/* The jobs of one of the two runs. */
typedef struct {
    GPtrArray *jobs;
    GHashTable *lanes;  /* from a lane's key to an array of its jobs */
    GHashTable *scopes; /* from the hash of some jobs to the Scope that sets them against all */
} Side;

typedef struct {
    const Findings *findings;
    Comparison *comparison;
    Side now, before;
    GHashTable *stand_ins;   /* see baseline_find */
    GHashTable *differences; /* from the hash of a list and a subject */
    const Run *named;        /* the run that the user compares with, or NULL */
} Comparer;

static gpointer lane_key(const Findings *findings, const Job *job)
{
    return GSIZE_TO_POINTER(hash_text(0, job_cell_key(findings, job)));
}

static Side side_new(const Findings *findings, GPtrArray *jobs)
{
    Side side = {jobs, g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref),
                 g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    for (guint i = 0; i < jobs->len; i++) {
        gpointer key = lane_key(findings, jobs->pdata[i]);
        if (!g_hash_table_contains(side.lanes, key))
            g_hash_table_insert(side.lanes, key, g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(side.lanes, key), jobs->pdata[i]);
    }
    return side;
}

static void side_clear(Side *side)
{
    g_ptr_array_unref(side->jobs);
    g_hash_table_unref(side->lanes);
    g_hash_table_unref(side->scopes);
}

/* The side's job of the same series as `job`, else the first of its lane, else NULL. */
static const Job *side_counterpart(const Comparer *comparer, const Side *side, const Job *job)
{
    const GPtrArray *lane = g_hash_table_lookup(side->lanes, lane_key(comparer->findings, job));
    for (guint i = 0; lane && i < lane->len; i++)
        if (((const Job *)lane->pdata[i])->series == job->series)
            return lane->pdata[i];
    return lane ? lane->pdata[0] : NULL;
}

typedef struct {
    const Failure *failure;
    Fate fate; /* if there is no failure */
} CellResult;

static Fate result_fate(CellResult seen, const Failure *seen_from)
{
    if (!seen.failure)
        return seen.fate;
    return seen.failure->group == seen_from->group ? fate_of_failure(seen.failure) : FATE_FAILED;
}

static CellResult look_in_job(const Comparer *comparer, const Job *job, guint32 test)
{
    const Findings *findings = comparer->findings;
    CellResult seen = {failure_list_find(findings->list, job, test),
                       fate_without_failure(findings, job, test)};
    const Job *stand_in = test == NO_TEST ? NULL : g_hash_table_lookup(comparer->stand_ins, job);
    if (stand_in && seen.fate == FATE_NOT_RUN && (!seen.failure || seen.failure->outage)) {
        CellResult earlier = look_in_job(comparer, stand_in, test);
        return earlier.failure || !seen.failure ? earlier : seen;
    }
    return seen;
}

/* How the test stands on one side, in the lane of `job`. */
static CellResult look_in_side(const Comparer *comparer, const Side *side, const Job *job,
                               guint32 test)
{
    const Job *counterpart = side_counterpart(comparer, side, job);
    if (!counterpart)
        return (CellResult){0};
    CellResult seen = look_in_job(comparer, counterpart, test);
    const GPtrArray *lane = g_hash_table_lookup(side->lanes, lane_key(comparer->findings, job));
    for (guint i = 0;
         test != NO_TEST && i < lane->len && !seen.failure && seen.fate == FATE_NOT_RUN; i++)
        if (lane->pdata[i] != counterpart)
            seen = look_in_job(comparer, lane->pdata[i], test);
    return seen;
}

static void difference_free(gpointer data)
{
    Difference *difference = data;
    g_ptr_array_unref(difference->jobs);
    g_free(difference);
}

static gpointer difference_key(const GPtrArray *list, guint32 test, const char *family)
{
    return GSIZE_TO_POINTER(
        hash_text(hash_number(GPOINTER_TO_SIZE(list), test), test == NO_TEST ? family : NULL));
}

static gboolean fails_now(const Comparer *comparer, const Failure *failure)
{
    const Comparison *comparison = comparer->comparison;
    return g_hash_table_contains(comparer->differences,
                                 difference_key(comparison->unresolved, failure->test,
                                                failure->job->series->family)) ||
           g_hash_table_contains(comparer->differences,
                                 difference_key(comparison->new_failures, failure->test,
                                                failure->job->series->family));
}

static Difference *add_named_difference(Comparer *comparer, GPtrArray *list, const Job *job,
                                        guint32 test, const char *family)
{
    gpointer key = difference_key(list, test, family);
    Difference *difference = g_hash_table_lookup(comparer->differences, key);
    if (!difference) {
        difference = g_new(Difference, 1);
        *difference =
            (Difference){test,
                         family,
                         MARK_OUTAGE,
                         g_ptr_array_new(),
                         .failure = failure_list_find(comparer->findings->list, job, test),
                         .chance_lasting = NAN};
        g_hash_table_insert(comparer->differences, key, difference);
        g_ptr_array_add(list, difference);
    }
    GPtrArray *jobs = difference->jobs;
    if (!jobs->len || jobs->pdata[jobs->len - 1] != job)
        g_ptr_array_add(jobs, (gpointer)job);
    return difference;
}

static Difference *add_difference(Comparer *comparer, GPtrArray *list, const Job *job, guint32 test)
{
    return add_named_difference(comparer, list, job, test,
                                test == NO_TEST ? job->series->family : NULL);
}

/* The cell that is least excused speaks for all, and comes first. */
static Difference *add_ruling(Comparer *comparer, const Failure *failure, Ruling ruling)
{
    const Comparison *comparison = comparer->comparison;
    GPtrArray *const lists[] = {
        [LIST_NEW] = comparison->new_failures,
        [LIST_UNRESOLVED] = comparison->unresolved,
        [LIST_RESOLVED] = comparison->resolved,
        [LIST_NOT_RERUN] = comparison->not_rerun,
    };
    Difference *difference =
        add_difference(comparer, lists[ruling.list], failure->job, failure->test);
    if (ruling.mark >= difference->mark)
        return difference;
    difference->mark = ruling.mark;
    difference->flake = ruling.flake;
    difference->breakage = ruling.breakage;
    difference->failure = failure;
    GPtrArray *jobs = difference->jobs;
    g_ptr_array_insert(jobs, 0, g_ptr_array_steal_index(jobs, jobs->len - 1));
    return difference;
}

/* Whether the job's cell sat out the run that it is compared with, and so may have missed a
 * breakage. */
static gboolean is_stale(const Comparer *comparer, const Job *job)
{
    const Job *earlier = side_counterpart(comparer, &comparer->before, job);
    return run_moment(earlier->run) != run_moment(comparer->comparison->against);
}

static void compare_failures(Comparer *comparer, const Job *job)
{
    Comparison *comparison = comparer->comparison;
    guint count;
    const Failure *failures = failure_list_of_job(comparer->findings->list, job, &count);
    for (const Failure *failure = failures; count > 0; failure++, count--) {
        if (failure > failures && failure[-1].test == failure->test)
            continue;
        CellResult before = look_in_side(comparer, &comparer->before, job, failure->test);
        if (before.fate != FATE_NOT_RUN && is_stale(comparer, job))
            before.fate = FATE_NOT_RUN;
        Fate fate = result_fate(before, failure);
        if (fate == FATE_NOT_RUN && comparer->named && failure->breakage &&
            comparer->named->index < failure->breakage->span.first_bad->index)
            fate = FATE_NOT_RUN_NOR_BROKEN;
        Ruling ruling = rule_on_later_failure(comparer->findings, failure, fate);
        if (ruling.list == LIST_NONE)
            continue;
        if (fate == FATE_BROKEN_ALIKE && ruling.mark == MARK_BROKEN && !ruling.breakage)
            ruling.breakage = before.failure->breakage;
        Difference *difference = add_ruling(comparer, failure, ruling);
        /* A change that fails as its base does has the same outlook. */
        const Failure *open = ruling.mark == MARK_BROKEN && before.failure && !job->run->branch
                                  ? before.failure
                                  : failure;
        if (comparison->against)
            difference->chance_lasting = fmax(difference->chance_lasting, open->chance_lasting);
    }
}

/* `job` is the earlier run's, and `source` is that job or its stand-in. */
static void compare_old_failures(Comparer *comparer, const Job *job, const Job *source)
{
    guint count;
    const Failure *failures = failure_list_of_job(comparer->findings->list, source, &count);
    for (const Failure *failure = failures; count > 0; failure++, count--) {
        if (look_in_job(comparer, job, failure->test).failure != failure)
            continue;
        Fate now = result_fate(look_in_side(comparer, &comparer->now, job, failure->test), failure);
        if (now == FATE_NOT_RUN && fails_now(comparer, failure))
            now = FATE_FAILS_ELSEWHERE;
        Ruling ruling = rule_on_earlier_failure(failure, now);
        if (ruling.list != LIST_NONE)
            add_ruling(comparer, failure, ruling);
    }
}

/* With no earlier night in the history, a nightly mail's own word on what it resolved stands. */
static void add_stated_fixes(Comparer *comparer, const Job *job)
{
    const History *history = comparer->findings->history;
    g_autoptr(GHashTable) names = job_noticed_tests(history, job, NOTICE_RESOLVED);
    guint count;
    const Failure *failures = failure_list_of_job(comparer->findings->list, job, &count);
    /* A test that fails in another way tonight is listed as both new and resolved. */
    for (guint i = 0; i < count && failures[i].test != NO_TEST; i++)
        g_hash_table_remove(names, test_or_none(history, failures[i].test).name);
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, names);
    for (gpointer name; g_hash_table_iter_next(&iterator, &name, NULL);) {
        Difference *difference =
            add_named_difference(comparer, comparer->comparison->resolved, job, NO_TEST, name);
        *difference = (Difference){
            NO_TEST, name, MARK_BROKEN, difference->jobs, .chance_lasting = NAN, .is_stated = TRUE};
    }
}

static void compare_expected_failures(Comparer *comparer, const Job *job, const Job *earlier)
{
    const History *history = comparer->findings->history;
    const Job *stand_in = g_hash_table_lookup(comparer->stand_ins, earlier);
    const JobResults *results = history_results(history, job);
    earlier = stand_in ? stand_in : earlier;
    for (guint i = 0; i < results->outcome_count; i++) {
        const Outcome *outcome = &results->outcomes[i];
        if (!results_have_unexpected_pass(results, outcome->test) ||
            (earlier &&
             results_have_unexpected_pass(history_results(history, earlier), outcome->test)))
            continue;
        Difference *difference =
            add_difference(comparer, comparer->comparison->newly_passing, job, outcome->test);
        difference->mark = MARK_NEW;
        difference->failure = NULL;
    }
}

/* Sets the difference's jobs against the side's others in which the test passed. */
static Scope find_scope(const Comparer *comparer, const Side *side, const Difference *difference,
                        gboolean against_all)
{
    g_autoptr(GArray) cells = g_array_sized_new(FALSE, FALSE, sizeof(ScopeCell), side->jobs->len);
    g_autoptr(GHashTable) own = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < difference->jobs->len; i++) {
        ScopeCell cell = {((const Job *)difference->jobs->pdata[i])->series, 1, 1};
        g_array_append_val(cells, cell);
        g_hash_table_add(own, (gpointer)cell.series);
    }
    for (guint i = 0; i < side->jobs->len; i++) {
        const Job *job = side->jobs->pdata[i];
        ScopeCell cell = {job->series, 0, 1};
        if (!g_hash_table_contains(own, job->series) &&
            (against_all ||
             failure_list_verdict(comparer->findings->list, job, difference->test) != VERDICT_SKIP))
            g_array_append_val(cells, cell);
    }
    return scope_find((void *)cells->data, cells->len, SCOPE_CERTAIN);
}

static void scope_difference(const Comparer *comparer, const Side *side, Difference *difference)
{
    if (difference->jobs->len > 1 && difference->mark != MARK_OUTAGE) {
        difference->scope = find_scope(comparer, side, difference, FALSE);
        return;
    }
    /* Thousands of tests may fail in one job or outage, and they share their scope. */
    gpointer key = GSIZE_TO_POINTER(
        XXH3_64bits(difference->jobs->pdata, difference->jobs->len * sizeof(gpointer)));
    Scope *scope = g_hash_table_lookup(side->scopes, key);
    if (!scope) {
        scope = g_new(Scope, 1);
        *scope = find_scope(comparer, side, difference, TRUE);
        g_hash_table_insert(side->scopes, key, scope);
    }
    difference->scope = *scope;
}

static void doubt_flake(const Comparer *comparer, Difference *difference)
{
    const Findings *findings = comparer->findings;
    FlakeWeight sum = {0};
    for (guint i = 0; i < difference->jobs->len; i++) {
        FlakeWeight weight =
            flake_weight(findings, failure_list_find(findings->list, difference->jobs->pdata[i],
                                                     difference->test));
        sum.failing += weight.failing;
        sum.repeats += weight.repeats;
    }
    if (sum.failing >
        flake_allowance(difference->flake, comparer->now.jobs, sum.repeats, sum.failing)) {
        difference->mark = MARK_NEW;
        difference->flake = NULL;
    }
}

static int compare_differences(gconstpointer a, gconstpointer b)
{
    const Difference *left = *(Difference *const *)a, *right = *(Difference *const *)b;
    if (left->mark != right->mark)
        return ORDER(left->mark, right->mark);
    return left->test != right->test ? ORDER(left->test, right->test)
                                     : g_strcmp0(left->family, right->family);
}

static void finish_list(Comparer *comparer, const Side *side, GPtrArray *list)
{
    Comparison *comparison = comparer->comparison;
    for (guint i = 0; i < list->len; i++) {
        Difference *difference = list->pdata[i];
        scope_difference(comparer, side, difference);
        if (list == comparison->new_failures && difference->mark == MARK_FLAKY)
            doubt_flake(comparer, difference);
    }
    g_ptr_array_sort(list, compare_differences);
}

static RunTotals sum_totals(const Findings *findings, const GPtrArray *jobs)
{
    RunTotals totals = {.jobs = jobs->len};
    for (guint i = 0; i < jobs->len; i++) {
        const Job *job = jobs->pdata[i];
        Verdict verdict = job_verdict(job);
        totals.failed_jobs += verdict == VERDICT_FAIL;
        totals.unfinished_jobs += verdict == VERDICT_SKIP && job->facts.status != STATUS_SKIPPED;
        totals.outages += findings_outage(findings, job) != NULL;
        totals.has_tests |= job->has_tests;
        totals.tests.passed += job->tests.passed;
        totals.tests.failed += job->tests.failed;
        totals.tests.skipped += job->tests.skipped;
    }
    return totals;
}

static void compare_sides(Comparer *comparer)
{
    g_autoptr(GPtrArray) pairs = g_ptr_array_new();
    for (guint i = 0; i < comparer->now.jobs->len; i++) {
        Job *job = comparer->now.jobs->pdata[i];
        const Job *earlier = side_counterpart(comparer, &comparer->before, job);
        compare_failures(comparer, job);
        compare_expected_failures(comparer, job, earlier);
        if (earlier) {
            g_ptr_array_add(pairs, (gpointer)earlier);
            g_ptr_array_add(pairs, job);
        } else if (job->has_unnamed && !comparer->named) {
            add_stated_fixes(comparer, job);
        }
    }
    for (guint i = 0; i < comparer->before.jobs->len; i++) {
        const Job *job = comparer->before.jobs->pdata[i];
        const Job *stand_in = g_hash_table_lookup(comparer->stand_ins, job);
        compare_old_failures(comparer, job, job);
        if (stand_in)
            compare_old_failures(comparer, job, stand_in);
    }
    comparer->comparison->environment = environment_changes(comparer->findings->history, pairs);
}

Comparison *comparison_new(const Findings *findings, const Run *run, const Run *against)
{
    Comparison *comparison = g_new(Comparison, 1);
    *comparison = (Comparison){
        .run = run,
        .against = against,
        .status = run->facts.status,
        .new_failures = g_ptr_array_new_with_free_func(difference_free),
        .unresolved = g_ptr_array_new_with_free_func(difference_free),
        .resolved = g_ptr_array_new_with_free_func(difference_free),
        .not_rerun = g_ptr_array_new_with_free_func(difference_free),
        .newly_passing = g_ptr_array_new_with_free_func(difference_free),
    };
    g_autoptr(GHashTable) stand_ins = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) differences = g_hash_table_new(NULL, NULL);
    Comparer comparer = {findings,
                         comparison,
                         side_new(findings, run_latest_jobs(run)),
                         .stand_ins = stand_ins,
                         .differences = differences,
                         .named = against};
    comparer.before = side_new(
        findings, against ? run_latest_jobs(against)
                          : baseline_find(findings, comparison, comparer.now.jobs, stand_ins));
    comparison->totals = sum_totals(findings, comparer.now.jobs);
    comparison->totals_before = sum_totals(findings, comparer.before.jobs);
    compare_sides(&comparer);
    finish_list(&comparer, &comparer.now, comparison->new_failures);
    finish_list(&comparer, &comparer.now, comparison->unresolved);
    finish_list(&comparer, &comparer.now, comparison->newly_passing);
    finish_list(&comparer, &comparer.before, comparison->resolved);
    finish_list(&comparer, &comparer.before, comparison->not_rerun);
    waivers_apply(findings, comparison, comparer.now.jobs);
    side_clear(&comparer.now);
    side_clear(&comparer.before);
    return comparison;
}

Clearance comparison_clearance(const Comparison *comparison)
{
    const Unwaived *unwaived = &comparison->unwaived;
    if (comparison->status == STATUS_SUCCESS || comparison->status == STATUS_SKIPPED)
        return (Clearance){WHOSE_NOBODYS};
    if (unwaived->own)
        return (Clearance){WHOSE_OWN};
    if (unwaived->doubt)
        return (Clearance){WHOSE_UNCLEAR, unwaived->doubt};
    if (unwaived->outages)
        return (Clearance){WHOSE_UNCLEAR,
                           "An outage left tests without a verdict, so run it again."};
    if (!comparison->new_failures->len && !comparison->unresolved->len)
        return (Clearance){WHOSE_UNCLEAR, "The run failed, and none of its jobs says why."};
    return (Clearance){WHOSE_OTHERS};
}

gboolean comparison_is_excused(const Comparison *comparison)
{
    return comparison->status == STATUS_SUCCESS ||
           (comparison_clearance(comparison).whose == WHOSE_OTHERS &&
            !comparison->unwaived.failures);
}

void comparison_free(Comparison *comparison)
{
    g_free(comparison->unwaived.doubt);
    g_ptr_array_unref(comparison->new_failures);
    g_ptr_array_unref(comparison->unresolved);
    g_ptr_array_unref(comparison->resolved);
    g_ptr_array_unref(comparison->not_rerun);
    g_ptr_array_unref(comparison->newly_passing);
    g_array_unref(comparison->environment);
    g_free(comparison);
}
