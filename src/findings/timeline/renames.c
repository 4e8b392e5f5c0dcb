/* A test was plainly renamed if it left a job for good just as a test that was never seen came to
 * it, and nothing else fits: the two alone have their name, in different suites, or they alone came
 * and went in their suite, and their names are mostly the same. */
#include "findings/timeline/renames.h"

#include "base/hash.h"
#include "model/findings.h"
#include "outcomes/attendance.h"
#include "store/history.h"

/* Both tables hold one more than a test's index. */
struct Renames {
    GHashTable *later, *former;
};

/* The first and the last run that had something. */
typedef struct {
    Moment first, last;
} Life;

/* Two jobs in a row of one lane, whose tests differ. */
typedef struct {
    const TestList *before;
    const JobResults *after;
} ListChange;

/* The tests that went and came under one key. */
typedef struct {
    guint32 tests[2];
    guint counts[2];
} Pairing;

static void add_life(GHashTable *lives, const TestList *list, Moment moment)
{
    Life *life = g_hash_table_lookup(lives, list);
    if (!life)
        g_hash_table_insert(lives, (gpointer)list,
                            life = g_memdup2(&(Life){moment, moment}, sizeof(Life)));
    *life = (Life){MIN(life->first, moment), MAX(life->last, moment)};
}

static void survey_lane(const History *history, const Lane *lane, GHashTable *lives,
                        GArray *changes)
{
    const TestList *before = NULL;
    for (guint i = 0; lane->is_history && i < lane->jobs->len; i++) {
        const Job *job = lane->jobs->pdata[i];
        if (!job->run->in_window || !job->has_tests)
            continue;
        ListChange change = {before, history_results(history, job)};
        add_life(lives, change.after->list, run_moment(job->run));
        if (!job->failures_named || job->has_unnamed)
            continue;
        if (before && before != change.after->list)
            g_array_append_val(changes, change);
        before = change.after->list;
    }
}

static Life *find_test_lives(const History *history, GHashTable *list_lives)
{
    Life *lives = g_new0(Life, history->tests->len);
    for (guint i = 0; i < history->tests->len; i++)
        lives[i] = (Life){MOMENT_NOT_YET, MOMENT_NEVER};
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, list_lives);
    for (gpointer key, value; g_hash_table_iter_next(&iterator, &key, &value);) {
        const TestList *list = key;
        const Life *life = value;
        for (guint i = 0; i < list->count; i++) {
            Life *own = &lives[list->tests[i]];
            *own = (Life){MIN(own->first, life->first), MAX(own->last, life->last)};
        }
    }
    return lives;
}

/* Files the test under its name and under its suite. */
static void offer_test(const History *history, GHashTable *pairings[2], guint32 index, int side)
{
    Test test = test_or_none(history, index);
    for (int by_suite = 0; by_suite < 2; by_suite++) {
        gpointer key = GSIZE_TO_POINTER(hash_text(0, by_suite ? test.suite : test.name));
        Pairing *pairing = g_hash_table_lookup(pairings[by_suite], key);
        if (!pairing)
            g_hash_table_insert(pairings[by_suite], key, pairing = g_new0(Pairing, 1));
        pairing->tests[side] = index;
        pairing->counts[side]++;
    }
}

static void link_pair(Renames *renames, const History *history, const Life *lives,
                      const ListChange *change, const Pairing *pairing)
{
    guint32 gone = pairing->tests[0], come = pairing->tests[1];
    if (pairing->counts[0] != 1 || pairing->counts[1] != 1 || lives[gone].last >= lives[come].first)
        return;
    const char *old_name = g_array_index(history->tests, Test, gone).name,
               *name = g_array_index(history->tests, Test, come).name;
    /* A name that comes as skipped, such as GoogleTest's DISABLED_ one, is for the ledger. */
    const Outcome *outcome = results_find_outcome(change->after, come);
    if ((outcome && result_verdict(outcome->status) == VERDICT_SKIP) ||
        3 * name_likeness(old_name, name) < 2 * MIN(strlen(old_name), strlen(name)) ||
        g_hash_table_contains(renames->later, GUINT_TO_POINTER(gone + 1)) ||
        g_hash_table_contains(renames->former, GUINT_TO_POINTER(come + 1)))
        return;
    g_hash_table_insert(renames->later, GUINT_TO_POINTER(gone + 1), GUINT_TO_POINTER(come + 1));
    g_hash_table_insert(renames->former, GUINT_TO_POINTER(come + 1), GUINT_TO_POINTER(gone + 1));
}

static void read_change(Renames *renames, const History *history, const Life *lives,
                        const ListChange *change)
{
    g_autoptr(GHashTable) by_name = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GHashTable) by_suite = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    GHashTable *pairings[] = {by_name, by_suite};
    const TestList *before = change->before, *after = change->after->list;
    for (guint i = 0, k = 0; i < before->count || k < after->count;) {
        guint32 gone = i < before->count ? before->tests[i] : NO_TEST;
        guint32 come = k < after->count ? after->tests[k] : NO_TEST;
        if (gone != come)
            offer_test(history, pairings, MIN(gone, come), come < gone);
        i += gone <= come;
        k += come <= gone;
    }
    for (gsize i = 0; i < G_N_ELEMENTS(pairings); i++) {
        GHashTableIter iterator;
        g_hash_table_iter_init(&iterator, pairings[i]);
        for (gpointer pairing; g_hash_table_iter_next(&iterator, NULL, &pairing);)
            link_pair(renames, history, lives, change, pairing);
    }
}

Renames *renames_find(const History *history, const GPtrArray *lanes)
{
    Renames *renames = g_new(Renames, 1);
    *renames = (Renames){g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL)};
    g_autoptr(GHashTable) list_lives = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GArray) changes = g_array_new(FALSE, FALSE, sizeof(ListChange));
    for (guint i = 0; i < lanes->len; i++)
        survey_lane(history, lanes->pdata[i], list_lives, changes);
    g_autofree Life *lives = changes->len ? find_test_lives(history, list_lives) : NULL;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < changes->len; i++) {
        const ListChange *change = &g_array_index(changes, ListChange, i);
        guint64 key =
            hash_number(GPOINTER_TO_SIZE(change->before), GPOINTER_TO_SIZE(change->after->list));
        if (g_hash_table_add(seen, GSIZE_TO_POINTER(key)))
            read_change(renames, history, lives, change);
    }
    return renames;
}

void renames_free(Renames *renames)
{
    g_hash_table_unref(renames->later);
    g_hash_table_unref(renames->former);
    g_free(renames);
}

guint32 renames_latest(const Renames *renames, guint32 test)
{
    for (gpointer later; (later = g_hash_table_lookup(renames->later, GUINT_TO_POINTER(test + 1)));)
        test = GPOINTER_TO_UINT(later) - 1;
    return test;
}

guint32 renames_former(const Renames *renames, guint32 test)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(renames->former, GUINT_TO_POINTER(test + 1))) - 1;
}
