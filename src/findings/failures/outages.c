/* Outages: a lost runner, or many unrelated tests that fail in one job, and only there, for one
 * cause. Where the same happens in other jobs too, a commit did it and it is a breakage. */
#include "findings/failures/index.h"
#include "findings/failures/timeline.h"
#include "store/history.h"

enum {
    MANY_TESTS = 10,
    MANY_TESTS_OF_ONE_SUITE = 50, /* one suite's tests are related, unless it has all there are */
    REPEAT_PERCENT = 60,          /* of the tests must fail again for the failure to be repeated */
    USUAL_JOBS = 2,               /* on each side, of which one must have far fewer such failures */
    USUAL_FACTOR = 5,
    SAMPLE_SIZE = 50,     /* tests that are looked at for a repeat */
    NEIGHBOUR_LIMIT = 16, /* jobs that are looked at for a repeat */
};

/* Many failures of one job that share a cause, or that all name none. */
typedef struct {
    const Job *job;
    const FailureGroup *cause; /* or NULL */
    const Failure *first;
    guint count;
    gboolean spans_suites;
} Mass;

typedef struct {
    Findings *findings;
    GArray *masses;     /* Mass, by job */
    guint *starts;      /* by Job.index, and one more: where its masses start */
    GHashTable *causes; /* those of outages on the default branch */
} Finder;

static const FailureGroup *cause_of(const Failure *failure)
{
    return failure->group->has_cause ? failure->group : NULL;
}

static void find_masses(Finder *finder, const Job *job)
{
    const History *history = finder->findings->history;
    guint count;
    const Failure *failures = findings_of_job(finder->findings, job, &count);
    if (count < MANY_TESTS)
        return;
    g_autofree Mass *masses = g_new0(Mass, count);
    g_autoptr(GHashTable) by_cause = g_hash_table_new(NULL, NULL);
    for (const Failure *failure = failures; failure < failures + count; failure++) {
        Mass *mass = g_hash_table_lookup(by_cause, cause_of(failure));
        if (!mass) {
            mass = &masses[g_hash_table_size(by_cause)];
            *mass = (Mass){job, cause_of(failure), failure};
            g_hash_table_insert(by_cause, (gpointer)mass->cause, mass);
        }
        mass->count++;
        mass->spans_suites =
            mass->spans_suites || g_strcmp0(test_or_none(history, mass->first->test).suite,
                                            test_or_none(history, failure->test).suite) != 0;
    }
    for (guint i = 0; i < g_hash_table_size(by_cause); i++)
        if (masses[i].count >= (masses[i].spans_suites ? MANY_TESTS : MANY_TESTS_OF_ONE_SUITE))
            g_array_append_val(finder->masses, masses[i]);
}

static gboolean has_mass(const Finder *finder, const Job *job, const FailureGroup *cause)
{
    for (guint i = finder->starts[job->index]; i < finder->starts[job->index + 1]; i++)
        if (g_array_index(finder->masses, Mass, i).cause == cause)
            return TRUE;
    return FALSE;
}

/* Whether the mass's tests fail in `other` too, pass there, or were not run there. */
static Verdict verdict_in(const Finder *finder, const Mass *mass, const Job *other)
{
    guint seen = 0, passed = 0, failed = 0, stride = mass->count / SAMPLE_SIZE + 1;
    for (const Failure *own = mass->first; seen < mass->count; own++) {
        if (cause_of(own) != mass->cause || seen++ % stride != 0)
            continue;
        const Failure *failure = findings_failure(finder->findings, other, own->test);
        if (failure)
            failed += cause_of(failure) == mass->cause;
        else
            passed += timeline_verdict(finder->findings, other, own->test) == VERDICT_PASS;
    }
    if (!passed && !failed)
        return VERDICT_SKIP;
    return failed * 100 >= (passed + failed) * REPEAT_PERCENT ? VERDICT_FAIL : VERDICT_PASS;
}

static Verdict verdict_in_retry(const Finder *finder, const Mass *mass)
{
    const Job *job = mass->job;
    Verdict verdict = VERDICT_SKIP;
    for (const Run *run = job->run->next_attempt; run; run = run->next_attempt)
        for (guint i = 0; i < run->jobs->len && verdict != VERDICT_PASS; i++)
            if (((const Job *)run->jobs->pdata[i])->series == job->series)
                verdict = verdict_in(finder, mass, run->jobs->pdata[i]);
    return verdict;
}

/* In the nearest job of the series, before (-1) or after (1) this run, that ran these tests. */
static Verdict verdict_in_series(const Finder *finder, const Mass *mass, int direction)
{
    const Job *job = mass->job;
    const GPtrArray *jobs = timeline_jobs(finder->findings, job->series);
    guint position = direction > 0 ? timeline_position(jobs, run_moment(job->run) + 1)
                                   : timeline_position(jobs, run_moment(job->run)) - 1;
    Verdict verdict = VERDICT_SKIP;
    for (int i = 0; i < NEIGHBOUR_LIMIT && position < jobs->len && verdict == VERDICT_SKIP; i++) {
        verdict = verdict_in(finder, mass, jobs->pdata[position]);
        position += direction;
    }
    return verdict;
}

static Verdict verdict_in_siblings(const Finder *finder, const Mass *mass)
{
    const Job *job = mass->job;
    const GPtrArray *jobs = job->run->jobs;
    guint with_tests = 0, alike = 0;
    for (guint i = 0; i < jobs->len; i++) {
        const Job *other = jobs->pdata[i];
        with_tests += other->has_tests;
        if (other == job || !has_mass(finder, other, mass->cause))
            continue;
        if (++alike <= NEIGHBOUR_LIMIT && verdict_in(finder, mass, other) == VERDICT_FAIL)
            return VERDICT_FAIL;
    }
    /* Shards share no tests, but they do share a cause. */
    if (alike && (alike + 1) * 2 > with_tests)
        return VERDICT_FAIL;
    return with_tests > alike + 1 ? VERDICT_PASS : VERDICT_SKIP;
}

/* A large suite may have that many flakes in every job. */
static gboolean stands_out(const Finder *finder, const Mass *mass)
{
    const GPtrArray *jobs = timeline_jobs(finder->findings, mass->job->series);
    guint position = timeline_position(jobs, run_moment(mass->job->run));
    gboolean has_neighbours = FALSE;
    for (guint i = position - MIN(position, USUAL_JOBS);
         i < jobs->len && i <= position + USUAL_JOBS; i++) {
        const Job *other = jobs->pdata[i];
        if (other == mass->job || !other->has_tests)
            continue;
        guint count, alike = 0;
        const Failure *failures = findings_of_job(finder->findings, other, &count);
        for (guint j = 0; j < count; j++)
            alike += cause_of(&failures[j]) == mass->cause;
        if (alike * USUAL_FACTOR <= mass->count)
            return TRUE;
        has_neighbours = TRUE;
    }
    return !has_neighbours;
}

static gboolean is_outage(const Finder *finder, const Mass *mass)
{
    const Job *job = mass->job;
    if (!stands_out(finder, mass))
        return FALSE;
    Verdict retry = verdict_in_retry(finder, mass);
    if (retry != VERDICT_SKIP)
        return retry == VERDICT_PASS;
    Verdict siblings = verdict_in_siblings(finder, mass);
    if (siblings == VERDICT_FAIL)
        return FALSE;
    /* Elsewhere it is the change's own business, unless that cause is known for outages. */
    if (!job->run->on_default_branch)
        return mass->cause && g_hash_table_contains(finder->causes, mass->cause);
    Verdict next = verdict_in_series(finder, mass, 1);
    return next != VERDICT_FAIL && verdict_in_series(finder, mass, -1) != VERDICT_FAIL &&
           (next == VERDICT_PASS || siblings == VERDICT_PASS);
}

static Outage *add_outage(Findings *findings, const Job *job, OutageKind kind)
{
    const Outage **outage = &findings->index->outages[job->index];
    if (!*outage)
        *outage = g_memdup2(&(Outage){kind, job}, sizeof(Outage));
    return (Outage *)*outage;
}

/* Without a mass, the outage takes all the job's failures. */
static void take_failures(Findings *findings, Outage *outage, const Mass *mass)
{
    guint count;
    Failure *failures = index_failures(findings, outage->job, &count);
    for (guint i = 0; i < count; i++) {
        if (mass && cause_of(&failures[i]) != mass->cause)
            continue;
        failures[i].outage = outage;
        outage->test_count += failures[i].test != NO_TEST;
        outage->group = outage->group ? outage->group : failures[i].group;
    }
}

static void judge_masses(Finder *finder, gboolean on_default_branch)
{
    for (guint i = 0; i < finder->masses->len; i++) {
        const Mass *mass = &g_array_index(finder->masses, Mass, i);
        if (!mass->job->run->on_default_branch != !on_default_branch || !is_outage(finder, mass))
            continue;
        Outage *outage = add_outage(finder->findings, mass->job, OUTAGE_MANY_TESTS);
        take_failures(finder->findings, outage, mass);
        if (on_default_branch)
            g_hash_table_add(finder->causes, (gpointer)mass->cause);
    }
}

void outages_find(Findings *findings)
{
    const GPtrArray *jobs = findings->history->jobs;
    g_autoptr(GArray) masses = g_array_new(FALSE, FALSE, sizeof(Mass));
    g_autofree guint *starts = g_new0(guint, jobs->len + 1);
    g_autoptr(GHashTable) causes = g_hash_table_new(NULL, NULL);
    Finder finder = {findings, masses, starts, causes};
    for (guint i = 0; i < jobs->len; i++) {
        const Job *job = jobs->pdata[i];
        if (job->facts.cancel_reason == CANCEL_RUNNER_LOST)
            take_failures(findings, add_outage(findings, job, OUTAGE_RUNNER_LOST), NULL);
        else
            find_masses(&finder, job);
        starts[i + 1] = masses->len;
    }
    judge_masses(&finder, TRUE);
    judge_masses(&finder, FALSE);
    for (guint i = 0; i < jobs->len; i++)
        if (findings->index->outages[i])
            g_ptr_array_add(findings->outages, (gpointer)findings->index->outages[i]);
}
