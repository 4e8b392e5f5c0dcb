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
static gpointer code_key(const Job *job)
{
    const Run *run = job->run->first_attempt;
    guint64 hash = hash_number(job->series->index, run->facts.pull_request);
    hash = hash_number(hash, run->branch ? run->branch->index + 1 : 0);
    if (!run->facts.commit)
        return GSIZE_TO_POINTER(hash_number(hash, run->index));
    return GSIZE_TO_POINTER(
        hash_text(hash_text(hash, run->branch ? NULL : run->facts.event), run->facts.commit));
}

Reruns *reruns_new(const FailureList *list)
{
    const GPtrArray *jobs = list->history->jobs;
    Reruns *reruns = g_new(Reruns, 1);
    *reruns = (Reruns){list, g_new0(Link, jobs->len)};
    g_autoptr(GHashTable) latest = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < jobs->len; i++) {
        Job *job = jobs->pdata[i];
        if (job->series->ambiguous)
            continue;
        gpointer key = code_key(job);
        const Job *previous = g_hash_table_lookup(latest, key);
        if (previous) {
            reruns->links[i].neighbours[0] = previous;
            reruns->links[previous->index].neighbours[1] = job;
        }
        g_hash_table_insert(latest, key, job);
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
