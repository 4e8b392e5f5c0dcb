#include "findings/failures/reruns.h"

#include "base/hash.h"
#include "findings/failures/environment.h"
#include "store/history.h"

/* Of the jobs on one commit, this many before and after a failure are looked at. */
enum { NEIGHBOUR_LIMIT = 10 };

typedef struct {
    const Job *neighbours[2]; /* the series' previous and next job on the same code */
    const Job *compared_with;
    gboolean is_alike; /* that job and this one, in their environments */
} Link;

struct Reruns {
    const FailureList *list;
    Link *links; /* by Job.index */
};

/* A pull request is tested merged into its base, so its commit means other code than on a branch.
 */
static guint64 code_key(const Run *attempt)
{
    const Run *run = attempt->first_attempt;
    guint64 hash = hash_number(run->workflow->index, run->facts.pull_request);
    hash = hash_number(hash, run->branch ? run->branch->index + 1 : 0);
    if (!run->facts.commit)
        return hash_number(hash, run->index);
    return hash_text(hash_text(hash, run->branch ? NULL : run->facts.event), run->facts.commit);
}

static void link_jobs(Reruns *reruns, const Run *run, guint64 code, GHashTable *latest)
{
    for (guint i = 0; i < run->jobs->len; i++) {
        Job *job = run->jobs->pdata[i];
        if (job->series->ambiguous)
            continue;
        gpointer key = GSIZE_TO_POINTER(hash_number(code, job->series->index));
        const Job *previous = g_hash_table_lookup(latest, key);
        if (previous) {
            reruns->links[job->index].neighbours[0] = previous;
            reruns->links[previous->index].neighbours[1] = job;
        }
        g_hash_table_insert(latest, key, job);
    }
}

Reruns *reruns_new(const FailureList *list)
{
    const GPtrArray *runs = list->history->runs;
    Reruns *reruns = g_new(Reruns, 1);
    *reruns = (Reruns){list, g_new0(Link, list->history->jobs->len)};
    /* Most code is tested once, and its jobs need no links. */
    g_autoptr(GHashTable) tested = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) tested_again = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < runs->len; i++)
        if (!g_hash_table_add(tested, GSIZE_TO_POINTER(code_key(runs->pdata[i]))))
            g_hash_table_add(tested_again, GSIZE_TO_POINTER(code_key(runs->pdata[i])));
    g_autoptr(GHashTable) latest = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < runs->len; i++) {
        guint64 code = code_key(runs->pdata[i]);
        if (g_hash_table_contains(tested_again, GSIZE_TO_POINTER(code)))
            link_jobs(reruns, runs->pdata[i], code, latest);
    }
    return reruns;
}

void reruns_free(Reruns *reruns)
{
    g_free(reruns->links);
    g_free(reruns);
}

/* Many tests of a job ask about the same other job. */
static gboolean has_same_environment(Reruns *reruns, const Job *job, const Job *other)
{
    Link *link = &reruns->links[other->index];
    if (link->compared_with != job) {
        link->compared_with = job;
        link->is_alike = !environment_differs(reruns->list->history, job, other);
    }
    return link->is_alike;
}

static gboolean is_repeated(const History *history, const Job *job, guint32 test)
{
    const TestList *tests = history_results(history, job)->list;
    gint position = test_list_find(tests, test);
    return position >= 0 && (guint)position + 1 < tests->count &&
           tests->tests[position + 1] == test;
}

static gboolean proves(Reruns *reruns, const Failure *failure, const Job *other)
{
    const History *history = reruns->list->history;
    if (failure_list_verdict(reruns->list, other, failure->test) != VERDICT_PASS)
        return FALSE;
    if (failure->test != NO_TEST && (is_repeated(history, failure->job, failure->test) ||
                                     is_repeated(history, other, failure->test)))
        return FALSE;
    return has_same_environment(reruns, failure->job, other);
}

gboolean reruns_passed(Reruns *reruns, const Failure *failure)
{
    for (int side = 0; side < 2; side++) {
        const Job *other = reruns->links[failure->job->index].neighbours[side];
        for (int i = 0; other && i < NEIGHBOUR_LIMIT; i++) {
            if (proves(reruns, failure, other))
                return TRUE;
            other = reruns->links[other->index].neighbours[side];
        }
    }
    return FALSE;
}
