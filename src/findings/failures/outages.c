#include "findings/failures/outages.h"

#include "base/pattern.h"
#include "outcomes/run.h"
#include "store/history.h"

enum {
    MANY_TESTS = 10,
    MANY_TESTS_OF_ONE_SUITE = 50, /* one suite's tests are related */
    MANY_TESTS_IF_UNSURE = 25,    /* they name no cause, or their suite has all there are */
    SEVERAL_TESTS = 5,   /* will do if they are half the job's, and the cause blames the machine */
    REPEAT_PERCENT = 60, /* of the tests must fail again for the failure to be repeated */
    USUAL_JOBS = 2,      /* on each side, of which one must have far fewer such failures */
    USUAL_FACTOR = 5,
    SAMPLE_SIZE = 50,     /* tests that are looked at for a repeat */
    NEIGHBOUR_LIMIT = 16, /* jobs that are looked at for a repeat */
};

static const char MACHINE_TROUBLE[] =
    "(?i)no space left|not enough space|disk (?:is )?full|disk quota|out of memory|cannot allocate|"
    "too many open files|read-only file system|input/output error|network is unreachable|"
    "(?:not|cannot) resolve host|name resolution|device[ _](?:was )?lost|no .{0,20}device";

/* Many failures of one job that share a cause, or that all name none. */
typedef struct {
    const Job *job;
    const FailureGroup *cause; /* or NULL */
    const Failure *first;
    guint count;
    gboolean spans_suites;
} Mass;

typedef struct {
    const FailureList *list;
    Reruns *reruns;
    Outage **outages;   /* by Job.index */
    GArray *masses;     /* Mass, by job */
    guint *starts;      /* by Job.index, and one more: where its masses start */
    GHashTable *causes; /* those of outages on branches with a history */
} OutageFinder;

static gboolean has_one_suite(const History *history, const Job *job)
{
    const TestList *tests = history_results(history, job)->list;
    return g_strcmp0(test_or_none(history, tests->tests[0]).suite,
                     test_or_none(history, tests->tests[tests->count - 1]).suite) == 0;
}

static gboolean blames_machine(const FailureGroup *cause)
{
    static Pattern *trouble;
    return cause && pattern_matches(pattern_once(&trouble, MACHINE_TROUBLE), cause->title,
                                    strlen(cause->title));
}

static guint least_count(const History *history, const Mass *mass)
{
    if (blames_machine(mass->cause))
        return mass->count >= mass->job->tests.passed ? SEVERAL_TESTS : MANY_TESTS;
    if (mass->spans_suites)
        return mass->cause ? MANY_TESTS : MANY_TESTS_IF_UNSURE;
    return mass->cause && has_one_suite(history, mass->job) ? MANY_TESTS_IF_UNSURE
                                                            : MANY_TESTS_OF_ONE_SUITE;
}

static void find_masses(OutageFinder *finder, const Job *job)
{
    const History *history = finder->list->history;
    guint count;
    const Failure *failures = failure_list_of_job(finder->list, job, &count);
    if (count < SEVERAL_TESTS)
        return;
    g_autofree Mass *masses = g_new0(Mass, count);
    g_autoptr(GHashTable) by_cause = g_hash_table_new(NULL, NULL);
    for (const Failure *failure = failures; failure < failures + count; failure++) {
        Mass *mass = g_hash_table_lookup(by_cause, failure_cause(failure));
        if (!mass) {
            mass = &masses[g_hash_table_size(by_cause)];
            *mass = (Mass){job, failure_cause(failure), failure};
            g_hash_table_insert(by_cause, (gpointer)mass->cause, mass);
        }
        mass->count++;
        mass->spans_suites =
            mass->spans_suites || g_strcmp0(test_or_none(history, mass->first->test).suite,
                                            test_or_none(history, failure->test).suite) != 0;
    }
    for (guint i = 0; i < g_hash_table_size(by_cause); i++)
        if (masses[i].count >= SEVERAL_TESTS && masses[i].count >= least_count(history, &masses[i]))
            g_array_append_val(finder->masses, masses[i]);
}

static gboolean has_mass(const OutageFinder *finder, const Job *job, const FailureGroup *cause)
{
    for (guint i = finder->starts[job->index]; i < finder->starts[job->index + 1]; i++)
        if (g_array_index(finder->masses, Mass, i).cause == cause)
            return TRUE;
    return FALSE;
}

/* Whether the mass's tests fail in `other` too, pass there, or were not run there. */
static Verdict verdict_in(const OutageFinder *finder, const Mass *mass, const Job *other)
{
    guint seen = 0, passed = 0, failed = 0, stride = mass->count / SAMPLE_SIZE + 1;
    for (const Failure *own = mass->first; seen < mass->count; own++) {
        if (failure_cause(own) != mass->cause || seen++ % stride != 0)
            continue;
        const Failure *failure = failure_list_find(finder->list, other, own->test);
        if (failure)
            failed += failure_cause(failure) == mass->cause;
        else
            passed += failure_list_verdict(finder->list, other, own->test) == VERDICT_PASS;
    }
    if (!passed && !failed)
        return VERDICT_SKIP;
    return failed * 100 >= (passed + failed) * REPEAT_PERCENT ? VERDICT_FAIL : VERDICT_PASS;
}

static Verdict verdict_in_retry(const OutageFinder *finder, const Mass *mass)
{
    Verdict verdict = VERDICT_SKIP;
    for (const Run *run = mass->job->run->next_attempt; run && verdict != VERDICT_PASS;
         run = run->next_attempt) {
        const Job *retry = run_job(run, mass->job->series);
        verdict = retry ? verdict_in(finder, mass, retry) : verdict;
    }
    return verdict;
}

/* Where a job's own cell did not get to its tests, any job of that run speaks for it. */
static gboolean run_has_mass(const OutageFinder *finder, const Run *run, const FailureGroup *cause)
{
    for (guint i = 0; i < run->jobs->len; i++)
        if (has_mass(finder, run->jobs->pdata[i], cause))
            return TRUE;
    return FALSE;
}

/* What the mass's tests did in its series, on one side of its run. */
typedef struct {
    guint repeats;   /* jobs in a row in which they failed too, up to LASTING_RUNS */
    gboolean passed; /* after those */
} Sequel;

static Sequel find_sequel(const OutageFinder *finder, const Mass *mass, int direction)
{
    const Job *job = mass->job;
    const Lane *lane = timeline_lane_of(finder->list->timeline, job, LANES_OF_JOBS);
    const GPtrArray *jobs = lane->jobs;
    guint position = direction > 0 ? lane_position(lane, run_moment(job->run) + 1)
                                   : lane_position(lane, run_moment(job->run)) - 1;
    Sequel sequel = {0};
    for (int i = 0; i < NEIGHBOUR_LIMIT && position < jobs->len && !sequel.passed &&
                    sequel.repeats < LASTING_RUNS;
         i++, position += direction) {
        const Job *other = jobs->pdata[position];
        Verdict verdict = verdict_in(finder, mass, other);
        sequel.passed = verdict == VERDICT_PASS;
        sequel.repeats +=
            verdict == VERDICT_FAIL ||
            (verdict == VERDICT_SKIP && run_has_mass(finder, other->run, mass->cause));
    }
    return sequel;
}

/* The other jobs of the mass's run. */
typedef struct {
    guint alike, spared;
} OtherJobs;

static OtherJobs count_siblings(const OutageFinder *finder, const Mass *mass)
{
    const GPtrArray *jobs = mass->job->run->jobs;
    OtherJobs siblings = {0};
    for (guint i = 0; i < jobs->len; i++) {
        const Job *other = jobs->pdata[i];
        if (!has_mass(finder, other, mass->cause))
            siblings.spared += other->has_tests && job_has_outcome(other);
        else if (other != mass->job)
            siblings.alike++;
    }
    return siblings;
}

/* Whether the mass's tests fail in several cells of a slice around its job, and pass in none. */
static gboolean fills_slice(const OutageFinder *finder, const Mass *mass)
{
    const Run *run = mass->job->run;
    const LaneSet *set =
        timeline_lanes(finder->list->timeline, run->base, run->workflow, LANES_OF_JOBS);
    g_autofree guint *seen = g_new0(guint, set->lanes->len); /* a bit for each Verdict */
    for (guint i = 0; i < run->jobs->len; i++) {
        const Job *other = run->jobs->pdata[i];
        seen[set->of_series[series_position(other->series)]->number] |=
            1U << verdict_in(finder, mass, other);
    }
    for (guint i = 0; i < set->slices->len; i++) {
        GPtrArray *slice = set->slices->pdata[i];
        guint failed = 0, passed = 0;
        for (guint k = 0; k < slice->len; k++) {
            failed += seen[((const Lane *)slice->pdata[k])->number] >> VERDICT_FAIL & 1;
            passed += seen[((const Lane *)slice->pdata[k])->number] >> VERDICT_PASS & 1;
        }
        if (failed > 1 && !passed &&
            g_ptr_array_find(slice, set->of_series[series_position(mass->job->series)], NULL))
            return TRUE;
    }
    return FALSE;
}

/* A large suite may have that many flakes in every job. */
static gboolean stands_out(const OutageFinder *finder, const Mass *mass)
{
    const Lane *lane = timeline_lane_of(finder->list->timeline, mass->job, LANES_OF_JOBS);
    const GPtrArray *jobs = lane->jobs;
    guint position = lane_position(lane, run_moment(mass->job->run));
    gboolean has_neighbours = FALSE;
    for (guint i = position - MIN(position, USUAL_JOBS);
         lane->is_history && i < jobs->len && i <= position + USUAL_JOBS; i++) {
        const Job *other = jobs->pdata[i];
        if (other == mass->job || !other->has_tests)
            continue;
        guint count, alike = 0;
        const Failure *failures = failure_list_of_job(finder->list, other, &count);
        for (guint j = 0; j < count; j++)
            alike += failure_cause(&failures[j]) == mass->cause;
        if (alike * USUAL_FACTOR <= mass->count)
            return TRUE;
        has_neighbours = TRUE;
    }
    return !has_neighbours;
}

static gboolean is_outage(const OutageFinder *finder, const Mass *mass)
{
    const Job *job = mass->job;
    if (!stands_out(finder, mass))
        return FALSE;
    Verdict retry = verdict_in_retry(finder, mass);
    if (retry != VERDICT_SKIP)
        return retry == VERDICT_PASS;
    Sequel before = {0}, after = {0};
    if (job->run->branch) {
        before = find_sequel(finder, mass, -1);
        after = find_sequel(finder, mass, 1);
    }
    guint runs = before.repeats + 1 + after.repeats;
    if (runs < LASTING_RUNS && reruns_passed(finder->reruns, mass->first))
        return TRUE;
    if (runs > 1)
        return FALSE;
    OtherJobs siblings = count_siblings(finder, mass);
    /* Elsewhere it is the change's own business, unless that cause is known for outages. */
    if (!job->run->branch)
        return !siblings.alike && mass->cause && g_hash_table_contains(finder->causes, mass->cause);
    /* Shards share no tests and so fill no slice, but most of them share a commit's fault. */
    if (siblings.alike && (siblings.alike >= siblings.spared || fills_slice(finder, mass)))
        return FALSE;
    return after.passed || siblings.spared;
}

static Outage *add_outage(const OutageFinder *finder, const Job *job, OutageKind kind)
{
    Outage **outage = &finder->outages[job->index];
    return *outage = *outage ? *outage : g_memdup2(&(Outage){kind, job}, sizeof(Outage));
}

/* Without a mass, the outage takes all the job's failures. */
static void take_failures(const FailureList *list, Outage *outage, const Mass *mass)
{
    guint count;
    Failure *failures = failure_list_of_job(list, outage->job, &count);
    for (guint i = 0; i < count; i++) {
        if (mass && failure_cause(&failures[i]) != mass->cause)
            continue;
        failures[i].outage = outage;
        outage->test_count += failures[i].test != NO_TEST;
        outage->group = outage->group ? outage->group : failures[i].group;
    }
}

static void judge_masses(OutageFinder *finder, gboolean in_history)
{
    for (guint i = 0; i < finder->masses->len; i++) {
        const Mass *mass = &g_array_index(finder->masses, Mass, i);
        if (!mass->job->run->branch != !in_history || !is_outage(finder, mass))
            continue;
        Outage *outage = add_outage(finder, mass->job, OUTAGE_MANY_TESTS);
        take_failures(finder->list, outage, mass);
        if (in_history)
            g_hash_table_add(finder->causes, (gpointer)mass->cause);
    }
}

GPtrArray *outages_find(const FailureList *list, Reruns *reruns)
{
    const GPtrArray *jobs = list->history->jobs;
    g_autoptr(GArray) masses = g_array_new(FALSE, FALSE, sizeof(Mass));
    g_autofree guint *starts = g_new0(guint, jobs->len + 1);
    g_autoptr(GHashTable) causes = g_hash_table_new(NULL, NULL);
    g_autofree Outage **by_job = g_new0(Outage *, jobs->len);
    OutageFinder finder = {list, reruns, by_job, masses, starts, causes};
    for (guint i = 0; i < jobs->len; i++) {
        const Job *job = jobs->pdata[i];
        if (job->facts.cancel_reason == CANCEL_RUNNER_LOST)
            take_failures(list, add_outage(&finder, job, OUTAGE_RUNNER_LOST), NULL);
        else
            find_masses(&finder, job);
        starts[i + 1] = masses->len;
    }
    judge_masses(&finder, TRUE);
    judge_masses(&finder, FALSE);
    GPtrArray *outages = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < jobs->len; i++)
        if (by_job[i])
            g_ptr_array_add(outages, by_job[i]);
    return outages;
}
