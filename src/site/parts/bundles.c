#include "site/parts/bundles.h"

#include "base/hash.h"
#include "base/order.h"
#include "findings/failures/list.h"
#include "site/parts/heaps.h"
#include "store/history.h"

static void bundle_clear(gpointer bundle)
{
    g_ptr_array_unref(((Bundle *)bundle)->failures);
}

guint64 error_key(const History *history, const Failure *failure)
{
    /* A message that names no cause, such as "Build failure", has a group for each test. */
    if (!failure_cause(failure) && failure->test != NO_TEST)
        return g_array_index(history_message_shapes(history), guint64, failure->message);
    return failure->group ? (guint64)failure->group->id : 0;
}

static guint64 key_of(const History *history, const Failure *failure, guint likeness)
{
    guint64 key = 0;
    if (likeness & SAME_ERROR)
        key = error_key(history, failure);
    if (likeness & SAME_TEST)
        key = hash_number(key, failure->test);
    if (likeness & SAME_SUITE)
        key =
            hash_text(key + (failure->test == NO_TEST), test_or_none(history, failure->test).suite);
    if (likeness & SAME_SERIES)
        key = hash_number(key, failure->job->series->id);
    return key;
}

static void count_members(Bundle *bundle, GHashTable *tests, GHashTable *series)
{
    for (guint i = 0; i < bundle->failures->len; i++) {
        const Failure *failure = bundle->failures->pdata[i];
        gpointer test = GUINT_TO_POINTER(failure->test);
        /* Each table says in which bundle it was seen last. */
        bundle->test_count += g_hash_table_lookup(tests, test) != bundle;
        bundle->series_count += g_hash_table_lookup(series, failure->job->series) != bundle;
        g_hash_table_insert(tests, test, bundle);
        g_hash_table_insert(series, failure->job->series, bundle);
    }
}

/* Turns each failed test's keys into one, which tells in which jobs it had which. */
static void merge_keys_by_test(const GPtrArray *failures, guint64 *keys)
{
    g_autoptr(GHashTable) sums = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    for (guint i = 0; i < failures->len; i++) {
        const Failure *failure = failures->pdata[i];
        guint64 *sum = g_hash_table_lookup(sums, GUINT_TO_POINTER(failure->test));
        if (!sum)
            g_hash_table_insert(sums, GUINT_TO_POINTER(failure->test), sum = g_new0(guint64, 1));
        *sum += hash_number(keys[i], failure->job->id);
    }
    for (guint i = 0; i < failures->len; i++) {
        guint32 test = ((const Failure *)failures->pdata[i])->test;
        if (test != NO_TEST)
            keys[i] = *(guint64 *)g_hash_table_lookup(sums, GUINT_TO_POINTER(test));
    }
}

GArray *bundles_new(const History *history, const GPtrArray *failures, guint likeness)
{
    g_autofree guint64 *keys = g_new(guint64, failures->len);
    for (guint i = 0; i < failures->len; i++)
        keys[i] = key_of(history, failures->pdata[i], likeness);
    if (likeness & SAME_JOBS)
        merge_keys_by_test(failures, keys);
    g_auto(Heaps) heaps = heaps_new();
    for (guint i = 0; i < failures->len; i++)
        heaps_add(&heaps, keys[i], failures->pdata[i]);
    GArray *bundles = g_array_sized_new(FALSE, FALSE, sizeof(Bundle), heaps.all->len);
    g_array_set_clear_func(bundles, bundle_clear);
    for (guint i = 0; i < heaps.all->len; i++) {
        Bundle bundle = {g_ptr_array_ref(heaps.all->pdata[i])};
        g_array_append_val(bundles, bundle);
    }
    g_autoptr(GHashTable) tests = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) series = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < bundles->len; i++)
        count_members(&g_array_index(bundles, Bundle, i), tests, series);
    return bundles;
}

static gint compare_largest_first(gconstpointer a, gconstpointer b)
{
    return ORDER(((const Bundle *)b)->failures->len, ((const Bundle *)a)->failures->len);
}

void bundles_sort_largest_first(GArray *bundles)
{
    g_array_sort(bundles, compare_largest_first);
}
