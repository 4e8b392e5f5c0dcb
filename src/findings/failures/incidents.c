/* Incidents: breakages with one cause, and a commit that all of them suspect. */
#include "base/hash.h"
#include "findings/failures/environment.h"
#include "findings/failures/index.h"
#include "findings/failures/periods.h"
#include "findings/failures/timeline.h"
#include "findings/scope.h"

/* A breakage, and the suspects as places in time: a commit is at twice the index of its first run,
 * and whatever else changed while it was the newest is just after it. Workflows thus agree. */
typedef struct {
    Breakage *breakage;
    guint64 cause;
    gint64 low, high;
} Suspects;

static gint64 place_of(GHashTable *firsts, const Run *run)
{
    guint64 key = hash_text(run->workflow->project->index, run->facts.commit);
    const Run *first = run->facts.commit ? g_hash_table_lookup(firsts, GSIZE_TO_POINTER(key)) : run;
    return 2 * (gint64)first->index;
}

static GHashTable *find_first_runs(const History *history)
{
    GHashTable *firsts = g_hash_table_new(NULL, NULL);
    for (guint i = history->runs->len; i-- > 0;) {
        Run *run = history->runs->pdata[i];
        guint64 key = hash_text(run->workflow->project->index, run->facts.commit);
        if (run->on_default_branch && run == run->first_attempt)
            g_hash_table_insert(firsts, GSIZE_TO_POINTER(key), run);
    }
    return firsts;
}

static Suspects find_suspects(GHashTable *firsts, Breakage *breakage)
{
    const Period *span = &breakage->span;
    /* Where messages tell nothing, breaking together in one workflow is all there is to go by. */
    Suspects suspects = {
        .breakage = breakage,
        .cause = breakage->group->has_cause
                     ? (guint64)breakage->group->id
                     : hash_number(breakage->workflow->id, breakage->test == NO_TEST),
        .low = span->last_good ? place_of(firsts, span->last_good) + 2 : -1,
        .high = place_of(firsts, span->first_bad),
    };
    if (suspects.low > suspects.high)
        suspects.low = suspects.high = suspects.low - 1;
    return suspects;
}

static int compare_suspects(gconstpointer a, gconstpointer b)
{
    const Suspects *left = a, *right = b;
    if (left->cause != right->cause)
        return ORDER(left->cause, right->cause);
    if (left->high != right->high)
        return ORDER(left->high, right->high);
    return ORDER(left->breakage->span.first_bad->index, right->breakage->span.first_bad->index);
}

static const Run *later_run(const Run *a, const Run *b)
{
    return !a || (b && b->index > a->index) ? b : a;
}

static gboolean may_join(const Incident *incident, const Suspects *first, const Suspects *next)
{
    const Period *span = &next->breakage->span;
    if (first->cause != next->cause || next->low > first->high)
        return FALSE;
    /* What never passed suspects every commit, but is no part of an incident that had ended. */
    return span->last_good || incident->span.is_open ||
           span->first_bad->index <= incident->span.last_bad->index || next->high == first->high;
}

static void incident_add(Incident *incident, Breakage *breakage)
{
    Period *span = &incident->span;
    g_ptr_array_add(incident->breakages, breakage);
    breakage->incident = incident;
    span->last_bad = later_run(span->last_bad, breakage->span.last_bad);
    span->is_open |= breakage->span.is_open;
    span->fixed = span->is_open ? NULL : later_run(span->fixed, breakage->span.fixed);
}

static int compare_by_subject(gconstpointer a, gconstpointer b)
{
    const Breakage *left = *(Breakage *const *)a, *right = *(Breakage *const *)b;
    if (left->workflow != right->workflow)
        return ORDER(left->workflow->index, right->workflow->index);
    return left->test != right->test ? ORDER(left->test, right->test)
                                     : g_strcmp0(left->family, right->family);
}

/* Each cell's first failure in the incident, with the job before it in which all was well. */
static GArray *find_environment(const Findings *findings, const GPtrArray *failures)
{
    g_autoptr(GPtrArray) pairs = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < failures->len; i++) {
        const Failure *failure = failures->pdata[i];
        const Series *series = failure->job->series;
        if (!g_hash_table_add(seen, (gpointer)series))
            continue;
        Moment good = timeline_find_pass(findings, series, failure->test, MOMENT_NEVER,
                                         run_moment(failure->job->run), LATEST);
        const GPtrArray *jobs = timeline_jobs(findings, series);
        if (good != MOMENT_NEVER) {
            g_ptr_array_add(pairs, jobs->pdata[timeline_position(jobs, good + 1) - 1]);
            g_ptr_array_add(pairs, (gpointer)failure->job);
        }
    }
    return environment_changes(findings->history, pairs);
}

/* Sets its cells against those in which its first test passed meanwhile. */
static Scope find_scope(const Findings *findings, const Incident *incident)
{
    const Breakage *first = incident->example->breakage;
    if (incident->breakages->len == 1)
        return first->scope;
    return period_scope(findings, &first->span, first->test, incident->series,
                        first->workflow->series);
}

static void incident_finish(Findings *findings, Incident *incident)
{
    g_ptr_array_sort(incident->breakages, compare_by_subject);
    g_autoptr(GPtrArray) failures = g_ptr_array_new();
    g_autoptr(GHashTable) tests = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < incident->breakages->len; i++) {
        const Breakage *breakage = incident->breakages->pdata[i];
        g_ptr_array_extend(failures, breakage->failures, NULL, NULL);
        if (breakage->test != NO_TEST)
            g_hash_table_add(tests, GUINT_TO_POINTER(breakage->test));
    }
    failures_sort(failures);
    incident->series = failures_series(failures);
    incident->test_count = g_hash_table_size(tests);
    incident->failure_count = failures->len;
    incident->run_count = failures_run_count(failures);
    incident->group = groups_commonest(failures, &incident->issue);
    for (guint i = 0; !incident->example; i++)
        if (((const Failure *)failures->pdata[i])->group == incident->group)
            incident->example = failures->pdata[i];
    /* Its oldest failure stays the same as more tests join. */
    incident->id = hash_to_id(hash_number(1, ((const Failure *)failures->pdata[0])->breakage->id));
    incident->environment = find_environment(findings, failures);
    incident->scope = find_scope(findings, incident);
    period_link(findings, &incident->span);
}

/* Takes the first breakage, and each next one that suspects its first bad commit too. */
static guint add_incident(Findings *findings, const Suspects *suspects, guint count)
{
    Incident *incident = g_new(Incident, 1);
    *incident = (Incident){
        .project = suspects->breakage->workflow->project,
        .span = suspects->breakage->span,
        .breakages = g_ptr_array_new(),
    };
    guint taken = 0;
    gint64 low = suspects->low;
    do {
        if (suspects[taken].low > low) {
            low = suspects[taken].low;
            incident->span.last_good = suspects[taken].breakage->span.last_good;
        }
        incident_add(incident, suspects[taken++].breakage);
    } while (taken < count && may_join(incident, suspects, &suspects[taken]));
    incident_finish(findings, incident);
    g_ptr_array_add(findings->incidents, incident);
    return taken;
}

static int compare_breakages(gconstpointer a, gconstpointer b)
{
    int order = period_compare(&(*(Breakage *const *)a)->span, &(*(Breakage *const *)b)->span);
    return order ? order : compare_by_subject(a, b);
}

static int compare_incidents(gconstpointer a, gconstpointer b)
{
    const Incident *left = *(Incident *const *)a, *right = *(Incident *const *)b;
    int order = period_compare(&left->span, &right->span);
    return order ? order : ORDER(right->failure_count, left->failure_count);
}

void incidents_find(Findings *findings)
{
    g_ptr_array_sort(findings->breakages, compare_breakages);
    g_autoptr(GHashTable) firsts = find_first_runs(findings->history);
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(Suspects));
    for (guint i = 0; i < findings->breakages->len; i++) {
        Suspects suspects = find_suspects(firsts, findings->breakages->pdata[i]);
        g_array_append_val(all, suspects);
    }
    g_array_sort(all, compare_suspects);
    for (guint i = 0; i < all->len;)
        i += add_incident(findings, &g_array_index(all, Suspects, i), all->len - i);
    g_ptr_array_sort(findings->incidents, compare_incidents);
}
