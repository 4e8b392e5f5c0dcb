/* Outages: a lost runner, or many unrelated tests that fail in one job, and only there, for one
 * cause. Where the same happens in other jobs too, a commit did it and it is a breakage. */
#include "findings/failures/index.h"
#include "findings/failures/timeline.h"
#include "store/history.h"

enum {
    MANY_TESTS = 10,
    MANY_TESTS_OF_ONE_SUITE = 50, /* one suite's tests are related, unless it has all there are */
    REPEAT_PERCENT = 60,          /* of the tests must fail again for the failure to be repeated */
    NEIGHBOUR_LIMIT = 16,         /* jobs that are looked at for a repeat */
};

/* The failures of a job that share its commonest cause. */
typedef struct {
    const FailureGroup *group; /* NULL if there are not many */
    guint count;
} Mass;

typedef struct {
    Findings *findings;
    Mass *masses;       /* by Job.index */
    GHashTable *causes; /* the groups of outages on the default branch */
} Finder;

static gboolean spans_suites(const History *history, const Failure *failures, guint count,
                             const FailureGroup *group)
{
    const Test *first = NULL;
    for (guint i = 0; i < count; i++) {
        if (failures[i].group != group)
            continue;
        const Test *test = &g_array_index(history->tests, Test, failures[i].test);
        if (first && g_strcmp0(first->suite, test->suite) != 0)
            return TRUE;
        first = test;
    }
    return FALSE;
}

static Mass find_mass(const Findings *findings, const Job *job)
{
    guint count;
    Failure *failures = index_failures(findings, job, &count);
    if (count < MANY_TESTS)
        return (Mass){0};
    g_autoptr(GPtrArray) all = g_ptr_array_sized_new(count);
    for (guint i = 0; i < count; i++)
        g_ptr_array_add(all, &failures[i]);
    const KnownIssue *issue;
    Mass mass = {.group = groups_commonest(all, &issue)};
    for (guint i = 0; i < count; i++)
        mass.count += failures[i].group == mass.group;
    if (!mass.group->has_cause || mass.count < MANY_TESTS ||
        (mass.count < MANY_TESTS_OF_ONE_SUITE &&
         !spans_suites(findings->history, failures, count, mass.group)))
        return (Mass){0};
    return mass;
}

/* Whether the tests of `job`'s mass fail in `other` too, pass there, or were not run there. */
static Verdict verdict_in(const Finder *finder, const Job *job, const Job *other)
{
    const Mass *mass = &finder->masses[job->index];
    guint count, passed = 0, failed = 0;
    const Failure *failures = findings_of_job(finder->findings, job, &count);
    /* A sample is enough, however many failed. */
    for (guint i = 0; i < count; i += count / MANY_TESTS_OF_ONE_SUITE + 1) {
        if (failures[i].group != mass->group)
            continue;
        const Failure *failure = findings_failure(finder->findings, other, failures[i].test);
        if (failure)
            failed += failure->group == mass->group;
        else
            passed += timeline_verdict(finder->findings, other, failures[i].test) == VERDICT_PASS;
    }
    if (!passed && !failed)
        return VERDICT_SKIP;
    return failed * 100 >= (passed + failed) * REPEAT_PERCENT ? VERDICT_FAIL : VERDICT_PASS;
}

static Verdict verdict_in_retry(const Finder *finder, const Job *job)
{
    Verdict verdict = VERDICT_SKIP;
    for (const Run *run = job->run->next_attempt; run; run = run->next_attempt)
        for (guint i = 0; i < run->jobs->len && verdict != VERDICT_PASS; i++)
            if (((const Job *)run->jobs->pdata[i])->series == job->series)
                verdict = verdict_in(finder, job, run->jobs->pdata[i]);
    return verdict;
}

/* In the nearest job of the series, before (-1) or after (1) this run, that ran these tests. */
static Verdict verdict_in_series(const Finder *finder, const Job *job, int direction)
{
    const GPtrArray *jobs = timeline_jobs(finder->findings, job->series);
    guint position = direction > 0 ? timeline_position(jobs, run_moment(job->run) + 1)
                                   : timeline_position(jobs, run_moment(job->run)) - 1;
    Verdict verdict = VERDICT_SKIP;
    for (int i = 0; i < NEIGHBOUR_LIMIT && position < jobs->len && verdict == VERDICT_SKIP; i++) {
        verdict = verdict_in(finder, job, jobs->pdata[position]);
        position += direction;
    }
    return verdict;
}

static Verdict verdict_in_siblings(const Finder *finder, const Job *job)
{
    const GPtrArray *jobs = job->run->jobs;
    guint with_tests = 0, alike = 0;
    for (guint i = 0; i < jobs->len; i++) {
        const Job *other = jobs->pdata[i];
        with_tests += other->has_tests;
        if (other == job || finder->masses[other->index].group != finder->masses[job->index].group)
            continue;
        if (++alike <= NEIGHBOUR_LIMIT && verdict_in(finder, job, other) == VERDICT_FAIL)
            return VERDICT_FAIL;
    }
    /* Shards share no tests, but they do share a cause. */
    if (alike && (alike + 1) * 2 > with_tests)
        return VERDICT_FAIL;
    return with_tests > alike + 1 ? VERDICT_PASS : VERDICT_SKIP;
}

static gboolean is_outage(const Finder *finder, const Job *job)
{
    Verdict retry = verdict_in_retry(finder, job);
    if (retry != VERDICT_SKIP)
        return retry == VERDICT_PASS;
    Verdict siblings = verdict_in_siblings(finder, job);
    if (siblings == VERDICT_FAIL)
        return FALSE;
    /* Elsewhere it is the change's own business, unless that cause is known for outages. */
    if (!job->run->on_default_branch)
        return g_hash_table_contains(finder->causes, finder->masses[job->index].group);
    Verdict next = verdict_in_series(finder, job, 1);
    return next != VERDICT_FAIL && verdict_in_series(finder, job, -1) != VERDICT_FAIL &&
           (next == VERDICT_PASS || siblings == VERDICT_PASS);
}

static void add_outage(Findings *findings, const Job *job, OutageKind kind, Mass mass)
{
    guint count;
    Failure *failures = index_failures(findings, job, &count);
    Outage *outage = g_new(Outage, 1);
    *outage = (Outage){kind, job, mass.group, mass.count};
    for (guint i = 0; i < count; i++)
        if (kind == OUTAGE_RUNNER_LOST || failures[i].group == mass.group)
            failures[i].outage = outage;
    findings->index->outages[job->index] = outage;
}

static void judge_jobs(Finder *finder, gboolean on_default_branch)
{
    const GPtrArray *jobs = finder->findings->history->jobs;
    for (guint i = 0; i < jobs->len; i++) {
        const Job *job = jobs->pdata[i];
        Mass mass = finder->masses[i];
        if (!job->run->on_default_branch != !on_default_branch)
            continue;
        if (job->facts.cancel_reason == CANCEL_RUNNER_LOST) {
            const Failure *failure = findings_failure(finder->findings, job, NO_TEST);
            add_outage(finder->findings, job, OUTAGE_RUNNER_LOST,
                       (Mass){failure ? failure->group : NULL});
        } else if (mass.group && is_outage(finder, job)) {
            add_outage(finder->findings, job, OUTAGE_MANY_TESTS, mass);
            if (on_default_branch)
                g_hash_table_add(finder->causes, (gpointer)mass.group);
        }
    }
}

void outages_find(Findings *findings)
{
    const GPtrArray *jobs = findings->history->jobs;
    g_autofree Mass *masses = g_new(Mass, jobs->len);
    g_autoptr(GHashTable) causes = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < jobs->len; i++)
        masses[i] = find_mass(findings, jobs->pdata[i]);
    Finder finder = {findings, masses, causes};
    judge_jobs(&finder, TRUE);
    judge_jobs(&finder, FALSE);
    for (guint i = 0; i < jobs->len; i++)
        if (findings->index->outages[i])
            g_ptr_array_add(findings->outages, (gpointer)findings->index->outages[i]);
}
