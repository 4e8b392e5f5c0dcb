#include "findings/failures/incidents.h"

#include "base/hash.h"
#include "base/order.h"
#include "findings/failures/environment.h"
#include "findings/failures/groups.h"
#include "findings/failures/periods.h"

/* A pull request that an incident failed weighs as much as this many failing tests. */
enum { PULL_WEIGHT = 3 };

/* A breakage, and the suspects as places in time: a commit is at twice the index of its first run,
 * and whatever else changed while it was the newest is just after it. Workflows thus agree. */
typedef struct {
    Breakage *breakage;
    guint64 cause;
    gint64 low, high;
} Suspects;

static gint64 place_of(GHashTable *firsts, const Run *run)
{
    guint64 key = hash_text(run->base->index, run->facts.commit);
    const Run *first = run->facts.commit ? g_hash_table_lookup(firsts, GSIZE_TO_POINTER(key)) : run;
    return 2 * (gint64)first->index;
}

static GHashTable *find_first_runs(const History *history)
{
    GHashTable *firsts = g_hash_table_new(NULL, NULL);
    for (guint i = history->runs->len; i-- > 0;) {
        Run *run = history->runs->pdata[i];
        guint64 key = hash_text(run->base->index, run->facts.commit);
        if (run->branch && run == run->first_attempt)
            g_hash_table_insert(firsts, GSIZE_TO_POINTER(key), run);
    }
    return firsts;
}

/* Where messages name no cause, only tests of one suite or folder are taken to share one. */
static guint64 hash_cause(const History *history, const Breakage *breakage)
{
    guint64 hash = (guint64)breakage->branch->id;
    if (breakage->first_group->has_cause)
        return hash_number(hash, breakage->first_group->id);
    Test test = test_or_none(history, breakage->test);
    hash = hash_number(hash, breakage->workflow->id);
    if (!test.name || test.suite)
        return hash_text(hash, test.name ? test.suite : breakage->family);
    const char *slash = strrchr(test.name, '/');
    g_autofree char *folder = slash ? g_strndup(test.name, (gsize)(slash - test.name)) : NULL;
    return hash_text(hash, folder ? folder : test.name);
}

static Suspects find_suspects(const History *history, GHashTable *firsts, Breakage *breakage)
{
    const Period *span = &breakage->span;
    Suspects suspects = {
        .breakage = breakage,
        .cause = hash_cause(history, breakage),
        .low = span->last_good ? place_of(firsts, span->last_good) + 2 : -1,
        .high = place_of(firsts, span->first_bad),
    };
    if (suspects.low > suspects.high)
        suspects.low = suspects.high = suspects.low - 1;
    return suspects;
}

/* A test that broke in several workflows at once did so for one cause, however each words it. */
static void share_causes(GArray *all)
{
    g_autoptr(GHashTable) by_test = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < all->len; i++) {
        Suspects *own = &g_array_index(all, Suspects, i);
        const Breakage *breakage = own->breakage;
        gpointer key = GSIZE_TO_POINTER(hash_number(breakage->branch->index, breakage->test));
        const Suspects *other = g_hash_table_lookup(by_test, key);
        if (other && breakage->test != NO_TEST && other->low <= own->high &&
            own->low <= other->high)
            own->cause = other->cause;
        else
            g_hash_table_insert(by_test, key, own);
    }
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
    incident->open_count += breakage->span.is_open != FALSE;
    span->fixed = span->is_open ? NULL : later_run(span->fixed, breakage->span.fixed);
}

static int compare_by_subject(gconstpointer a, gconstpointer b)
{
    const Breakage *left = *(Breakage *const *)a, *right = *(Breakage *const *)b;
    if (left->span.is_open != right->span.is_open)
        return left->span.is_open ? -1 : 1;
    if (left->workflow != right->workflow)
        return ORDER(left->workflow->index, right->workflow->index);
    return left->test != right->test ? ORDER(left->test, right->test)
                                     : g_strcmp0(left->family, right->family);
}

/* Sets the cells, and how each one's environment changed as the first of its tests broke. */
static void find_cells(Incident *incident, const History *history)
{
    g_autoptr(GPtrArray) spared = g_ptr_array_new();
    g_autoptr(GPtrArray) pairs = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < incident->breakages->len; i++) {
        const Breakage *breakage = incident->breakages->pdata[i];
        gboolean counts = breakage->span.is_open == incident->span.is_open;
        g_ptr_array_extend(counts ? incident->series : incident->mended, breakage->series, NULL,
                           NULL);
        g_ptr_array_extend(incident->mended, breakage->mended, NULL, NULL);
        g_ptr_array_extend(spared, breakage->spared, NULL, NULL);
        for (guint k = 0; k < breakage->onsets->len; k += 2) {
            if (g_hash_table_add(seen, ((const Job *)breakage->onsets->pdata[k + 1])->series)) {
                g_ptr_array_add(pairs, breakage->onsets->pdata[k]);
                g_ptr_array_add(pairs, breakage->onsets->pdata[k + 1]);
            }
        }
    }
    series_tidy(incident->series, NULL);
    series_tidy(incident->mended, incident->series);
    g_ptr_array_extend(spared, incident->mended, NULL, NULL);
    series_tidy(spared, incident->series);
    incident->scope = series_scope(incident->series, spared);
    incident->environment = environment_changes(history, pairs);
}

/* Adds the changes that failed as the breakage did while it lasted, by their pull request. */
static void add_pulls(GHashTable *pulls, const FailureList *list, const Breakage *breakage)
{
    guint count = breakage->group->failures->len;
    const Failure *const *failures = breakage->test == NO_TEST
                                         ? (const Failure *const *)breakage->group->failures->pdata
                                         : failure_list_of_test(list, breakage->test, &count);
    const Period *span = &breakage->span;
    for (guint i = count; i-- > 0 && failures[i]->job->run->index > span->first_bad->index;) {
        const Run *run = failures[i]->job->run;
        if (run_is_proposal(&run->facts) && run->base == breakage->branch &&
            (span->is_open || run->index < (span->fixed ? span->fixed : span->last_bad)->index) &&
            (failures[i]->group == breakage->group || failures[i]->group == breakage->first_group))
            g_hash_table_add(
                pulls, GSIZE_TO_POINTER(hash_text(run->facts.pull_request, run->facts.branch)));
    }
}

/* `failures` are all its own, and `current` those that no pass has followed. */
static void find_error(Incident *incident, const GPtrArray *failures, const GPtrArray *current)
{
    const GPtrArray *telling = current->len ? current : failures;
    incident->group = groups_commonest(telling, &incident->issue);
    for (guint i = 0; i < telling->len; i++) {
        const Failure *failure = telling->pdata[i];
        if (failure->group == incident->group && (current->len || !incident->example))
            incident->example = failure;
        if (current->len)
            incident->chance_lasting = fmax(incident->chance_lasting, failure->chance_lasting);
    }
}

static void incident_finish(Incident *incident, const FailureList *list)
{
    g_ptr_array_sort(incident->breakages, compare_by_subject);
    g_autoptr(GPtrArray) failures = g_ptr_array_new();
    g_autoptr(GPtrArray) current = g_ptr_array_new();
    g_autoptr(GHashTable) tests = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) pulls = g_hash_table_new(NULL, NULL);
    double failing = 0;
    for (guint i = 0; i < incident->breakages->len; i++) {
        const Breakage *breakage = incident->breakages->pdata[i];
        g_ptr_array_extend(failures, breakage->failures, NULL, NULL);
        if (breakage->test != NO_TEST)
            g_hash_table_add(tests, GUINT_TO_POINTER(breakage->test));
        add_pulls(pulls, list, breakage);
        failing += breakage->span.is_open == incident->span.is_open ? breakage->series->len : 0;
    }
    failures_sort(failures);
    for (guint i = 0; i < failures->len; i++) {
        const Failure *failure = failures->pdata[i];
        if (failure->streak && failure->breakage->span.is_open)
            g_ptr_array_add(current, (gpointer)failure);
    }
    find_error(incident, failures, current);
    find_cells(incident, list->history);
    incident->test_count = g_hash_table_size(tests);
    incident->failure_count = failures->len;
    incident->run_count = failures_run_count(failures);
    incident->pull_count = g_hash_table_size(pulls);
    /* Age counts for little, or an old failure of one test would outrank a new one of many. */
    incident->impact = failing * log2(1 + incident->run_count) + PULL_WEIGHT * incident->pull_count;
    const Run *first = incident->span.first_bad;
    incident->is_new =
        incident->span.is_open &&
        branch_workflow(incident->branch, first->workflow)->run->first_attempt == first;
    /* Its oldest failure stays the same as more tests join. */
    incident->id = hash_to_id(hash_number(1, ((const Failure *)failures->pdata[0])->breakage->id));
}

static void incident_free(gpointer data)
{
    Incident *incident = data;
    g_ptr_array_unref(incident->breakages);
    g_ptr_array_unref(incident->series);
    g_ptr_array_unref(incident->mended);
    g_array_unref(incident->environment);
    g_free(incident);
}

/* Takes the first breakage, and each next one that suspects its first bad commit too. */
static Incident *incident_new(const Suspects *suspects, guint count)
{
    Incident *incident = g_new(Incident, 1);
    *incident = (Incident){
        .branch = suspects->breakage->branch,
        .span = suspects->breakage->span,
        .breakages = g_ptr_array_new(),
        .series = g_ptr_array_new(),
        .mended = g_ptr_array_new(),
        .chance_lasting = NAN,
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
    return incident;
}

static int compare_incidents(gconstpointer a, gconstpointer b)
{
    const Incident *left = *(Incident *const *)a, *right = *(Incident *const *)b;
    if (left->span.is_open && right->span.is_open) {
        if (left->branch->is_default != right->branch->is_default)
            return left->branch->is_default ? -1 : 1;
        if (left->impact != right->impact)
            return ORDER(right->impact, left->impact);
    }
    int order = period_compare(&left->span, &right->span);
    return order ? order : ORDER(right->failure_count, left->failure_count);
}

GPtrArray *incidents_find(const FailureList *list, const GPtrArray *breakages, GStringChunk *text)
{
    g_autoptr(GHashTable) firsts = find_first_runs(list->history);
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(Suspects));
    for (guint i = 0; i < breakages->len; i++) {
        Suspects suspects = find_suspects(list->history, firsts, breakages->pdata[i]);
        g_array_append_val(all, suspects);
    }
    share_causes(all);
    g_array_sort(all, compare_suspects);
    GPtrArray *incidents = g_ptr_array_new_with_free_func(incident_free);
    for (guint i = 0; i < all->len;) {
        Incident *incident = incident_new(&g_array_index(all, Suspects, i), all->len - i);
        i += incident->breakages->len;
        incident_finish(incident, list);
        period_link(&incident->span, text);
        g_ptr_array_add(incidents, incident);
    }
    g_ptr_array_sort(incidents, compare_incidents);
    return incidents;
}
