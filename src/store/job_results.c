#include "store/job_results.h"

#include "store/pack.h"
#include "store/records.h"

/* The results accepted so far. */
typedef struct {
    Store *store;
    GArray *entries;
    GHashTable *tests; /* those of earlier tiers */
    GArray *totals;    /* of each accepted set, as gint64 */
    SetRow joined;
    const SetRow *only; /* the set that is all of it, while there is one */
    guint accepted;
} Tally;

static gboolean is_only_totals(const SetRow *set)
{
    return g_strcmp0(set->format, FORMAT_TOTALS) == 0;
}

/* A report beats console output, and a runner's own format beats JUnit, which loses detail. */
static int tier_of(const SetRow *set)
{
    if (is_only_totals(set))
        return 3;
    return set->from_console ? 2 : g_strcmp0(set->format, "junit") == 0;
}

static int compare_sets(gconstpointer a, gconstpointer b)
{
    int order = ORDER(tier_of(a), tier_of(b));
    return order ? order : g_strcmp0(((const SetRow *)a)->format, ((const SetRow *)b)->format);
}

static int compare_entries(gconstpointer a, gconstpointer b)
{
    return ORDER(((const Entry *)a)->test, ((const Entry *)b)->test);
}

static void add_counts(TestCounts *sum, TestCounts more)
{
    sum->passed += more.passed;
    sum->failed += more.failed;
    sum->skipped += more.skipped;
}

/* Whether a set tells again, perhaps under other names or none, what better sets have told.
 * One with more failures than they have is never taken for that. */
static gboolean is_retelling(const Tally *tally, const SetRow *set, TestCounts told,
                             gboolean shares)
{
    gint64 total = test_counts_total(set->counts);
    if (set->counts.failed > told.failed || !test_counts_total(told))
        return FALSE;
    gboolean same_total = total == test_counts_total(told);
    for (guint i = 0; i < tally->totals->len; i++)
        same_total |= total == g_array_index(tally->totals, gint64, i);
    gboolean names_no_pass = set->counts.passed == set->unnamed.passed;
    return same_total || ((shares || names_no_pass) && total <= test_counts_total(told));
}

static void consider(Tally *tally, const SetRow *set, TestCounts told)
{
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(Entry));
    pack_read(tally->store, set, entries);
    guint first = tally->entries->len;
    for (guint i = 0; i < entries->len; i++)
        if (!g_hash_table_contains(tally->tests,
                                   GUINT_TO_POINTER(g_array_index(entries, Entry, i).test)))
            g_array_append_val(tally->entries, g_array_index(entries, Entry, i));
    gboolean shares = tally->entries->len - first < entries->len;
    if (is_retelling(tally, set, told, shares) || (shares && tally->entries->len == first)) {
        g_array_set_size(tally->entries, first);
        return;
    }
    /* Its unnamed passes cannot be told from those that a better set names. */
    gboolean repeats_passes = shares || (test_counts_total(told) &&
                                         test_counts_total(set->counts) == test_counts_total(told));
    TestCounts added = repeats_passes ? (TestCounts){0} : set->unnamed;
    if (repeats_passes && !shares)
        added.failed = MAX(0, set->unnamed.failed - told.failed);
    add_counts(&tally->joined.unnamed, added);
    for (guint i = first; i < tally->entries->len; i++)
        test_counts_add(&added, g_array_index(tally->entries, Entry, i).status, 1);
    add_counts(&tally->joined.counts, added);
    tally->joined.incomplete |= set->incomplete;
    tally->only = tally->accepted++ == 0 ? set : NULL;
}

/* Reports of one format add up, and so do the runners in a log. */
static gboolean same_tier(const SetRow *a, const SetRow *b)
{
    return (a->from_console && b->from_console) || compare_sets(a, b) == 0;
}

static SetRow join(Store *store, const GArray *sets)
{
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(Entry));
    g_autoptr(GArray) totals = g_array_new(FALSE, FALSE, sizeof(gint64));
    g_autoptr(GHashTable) tests = g_hash_table_new(NULL, NULL);
    Tally tally = {store, entries, tests, totals};
    TestCounts told = {0};
    for (guint i = 0, tier_start = 0; i < sets->len; i++) {
        const SetRow *set = &g_array_index(sets, SetRow, i);
        if (i && is_only_totals(set))
            break;
        if (i && !same_tier(set - 1, set)) {
            for (guint j = 0; j < entries->len; j++)
                g_hash_table_add(tests, GUINT_TO_POINTER(g_array_index(entries, Entry, j).test));
            for (; tier_start < i; tier_start++) {
                gint64 total = test_counts_total(g_array_index(sets, SetRow, tier_start).counts);
                g_array_append_val(totals, total);
            }
            told = tally.joined.counts;
        }
        consider(&tally, set, told);
    }
    if (tally.only)
        return *tally.only;
    g_array_sort(entries, compare_entries);
    const Entry *all = (const Entry *)(void *)entries->data;
    tally.joined.list_id = pack_write_list(store, all, entries->len);
    pack_write(store, &tally.joined, all, entries->len);
    return tally.joined;
}

SetRow job_results_assemble(Store *store, const PlacedJob *job, const Holds *uses,
                            GStringChunk *text)
{
    g_autoptr(GArray) sets = g_array_new(FALSE, FALSE, sizeof(SetRow));
    for (guint i = 0; i < job->claims->len; i++) {
        if (!(uses[i] & HOLDS_RESULTS))
            continue;
        g_autoptr(GArray) own = records_read_sets(store, job->claims->pdata[i], text);
        g_array_append_vals(sets, own->data, own->len);
    }
    if (sets->len <= 1)
        return sets->len ? g_array_index(sets, SetRow, 0) : (SetRow){0};
    g_array_sort(sets, compare_sets);
    return join(store, sets);
}
